#include "kernels/gpu/cache.h"

#include "base/error.h"
#include "base/files.h"
#include "base/fingerprint.h"

namespace spinseek::gpu {
namespace {

constexpr std::size_t kStampLength = 17;
constexpr u64 kLargestEntry = u64{1} << 30;

// The file's first line. Drivers crash on a damaged binary.
std::string stamp(std::string_view contents) {
  return fmt::format("{:016x}\n", fingerprint(contents));
}

}  // namespace

CacheEntry::CacheEntry(const std::filesystem::path& folder, std::string_view kind,
                       std::string_view key) {
  if (!folder.empty()) path_ = folder / fmt::format("{}-{:016x}", kind, fingerprint(key));
}

std::optional<std::string> CacheEntry::read() const {
  if (path_.empty()) return std::nullopt;
  try {
    const std::string file = read_file(path_, kLargestEntry);
    if (file.size() <= kStampLength) return std::nullopt;
    std::string contents = file.substr(kStampLength);
    if (!file.starts_with(stamp(contents))) return std::nullopt;
    return contents;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void CacheEntry::write(std::string_view contents) const {
  if (path_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(path_.parent_path(), ignored);
  try {
    write_file(path_, stamp(contents).append(contents));
  } catch (const Error&) {  // the work is simply done again next time
  }
}

}  // namespace spinseek::gpu
