#include "app/folder/disk_space.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace spinseek {

namespace fs = std::filesystem;

std::string format_bytes(double bytes) {
  for (const char* unit : {"kB", "MB", "GB", "TB"}) {
    bytes /= 1000;
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
  }
  return fmt::format("{:.3g} PB", bytes / 1000);
}

double bytes_on_disk(u64 files, double bytes_each) {
  constexpr double kBlockBytes = 4096;
  return static_cast<double>(files) * std::ceil(bytes_each / kBlockBytes) * kBlockBytes;
}

void check_space(const fs::path& folder, double bytes, const std::string& advice) {
  std::error_code error;
  fs::path place = fs::absolute(folder, error);
  while (place.has_relative_path() && !fs::exists(place, error)) place = place.parent_path();
  const fs::space_info space = fs::space(place, error);
  // Some network file systems report no size at all.
  if (error || space.capacity == 0 || bytes <= static_cast<double>(space.available)) return;
  throw MachineError("{}: the work units need about {}, and the disk has {} free; {}",
                     folder.string(), format_bytes(bytes),
                     format_bytes(static_cast<double>(space.available)), advice);
}

}  // namespace spinseek
