// The envelope of work units, results and checkpoints: a kind, a version, a zlib stream and a
// checksum. docs/formats.md has the layout.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/files.h"
#include "base/fingerprint.h"

namespace spinseek {

inline constexpr u64 kMaxContentBytes = u64{1} << 30;

enum class FileKind { work_unit, result, checkpoint, job, plan, merge_state };

// By its first bytes alone.
bool is_of_kind(FileKind kind, std::string_view file);

// Results are stored, not compressed: zlib's versions and forks compress to different bytes.
std::string seal(FileKind kind, u32 version, std::string_view contents);

struct Unsealed {
  u32 version = 0;
  std::string contents;
};

// Throws InputError if the file is of another kind, damaged, or newer than `newest_version`.
Unsealed unseal(FileKind kind, u32 newest_version, std::string_view file);

// Parses a file's bytes, and puts its name before any complaint.
template <class Parse>
auto parse_file(const std::filesystem::path& path, Parse parse) {
  const std::string bytes = read_file(path, kMaxContentBytes);
  return with_file_name(path.string(), [&] { return parse(bytes); });
}

}  // namespace spinseek
