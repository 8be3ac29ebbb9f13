#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "base/integers.h"

namespace spinseek {

// Names some contents, to tell units and searches apart: FNV-1a, which does not resist forgery.
// To go on from earlier contents, pass their fingerprint.
inline u64 fingerprint(std::string_view contents, u64 hash = 0xcbf29ce484222325) {
  for (const char byte : contents) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

// An id as files and messages show it: 16 hexadecimal digits.
inline std::string format_id(u64 id) { return fmt::format("{:016x}", id); }

}  // namespace spinseek
