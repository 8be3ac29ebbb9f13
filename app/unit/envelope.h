// The envelope of work units, results and checkpoints: a kind, a version, a zlib stream and a
// checksum. docs/reference/formats.md has the layout.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "base/log.h"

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

// Whether the file is of any kind, and as it was written.
bool is_sealed(std::string_view file);

// As parse_file, but a damaged file is named in a warning, and gives nothing. A whole file that
// cannot be used, such as one of a later release, is still an error.
template <class Parse>
auto parse_if_whole(const std::filesystem::path& path, Parse parse)
    -> std::optional<decltype(parse(""))> {
  const std::string bytes = read_file(path, kMaxContentBytes);
  try {
    return with_file_name(path.string(), [&] { return parse(bytes); });
  } catch (const InputError& error) {
    if (is_sealed(bytes)) throw;
    log::warning("{}; it counts as missing", error.what());
    return std::nullopt;
  }
}

}  // namespace spinseek
