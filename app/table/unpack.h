// Input files, gzipped or not. An InputError from here does not name the file.
#pragma once

#include <cstdint>
#include <string>

namespace spinseek {

inline constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{1} << 31;

bool is_gzipped(const std::string& path);
bool is_fits(const std::string& path);

// The whole contents. A file over kMaxUnpackedBytes is refused before any memory is taken.
std::string unpack(const std::string& path);

}  // namespace spinseek
