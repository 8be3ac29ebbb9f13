#include "base/files.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/platform.h"

namespace spinseek {

std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > max_bytes) {
      throw InputError("{}: it is over the limit of {} bytes", path.string(), max_bytes);
    }
  }
  if (!file.eof()) throw InputError("{}: cannot read it: {}", path.string(), std::strerror(errno));
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes,
                const std::filesystem::path& previous) {
  if (const std::error_code error = platform::replace_file(path, bytes, previous)) {
    throw MachineError("{}: cannot write it: {}", path.string(), error.message());
  }
}

}  // namespace spinseek
