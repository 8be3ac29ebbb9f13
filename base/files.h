// Reads and writes whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace spinseek {

// Takes a name in UTF-8, which a path's own constructor would misread on Windows.
inline std::filesystem::path path_of(std::string_view name) {
  return std::u8string(name.begin(), name.end());
}

// Throws InputError, naming the file, if it cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

// Afterwards the path holds either its old contents or all of the new, whatever interrupts this.
// If `previous` is given, the old contents move there instead. Throws MachineError, naming the file
// and the cause.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                const std::filesystem::path& previous = {});

}  // namespace spinseek
