#include "kernels/gpu/launch_caution.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace spinseek::gpu {
namespace {

constexpr double kSecondsRemembered = 7 * 86400;
constexpr unsigned kDivisorForOneFault = 4;
// Launches then last under a millisecond, and still shorter ones would only keep the host busy.
constexpr unsigned kLargestDivisor = 16;

}  // namespace

LaunchCaution::LaunchCaution(const std::filesystem::path& cache_folder, const std::string& identity,
                             double now)
    : cache_(cache_folder, "faults", identity), now_(now) {
  std::istringstream entry(cache_.read().value_or(""));
  unsigned divisor = 0;
  double since = 0;
  if (entry >> divisor >> since && std::abs(now - since) < kSecondsRemembered) {
    divisor_ = std::clamp(divisor, 1U, kLargestDivisor);
  }
}

void LaunchCaution::allow_for(unsigned faults) {
  if (faults == 0) return;
  divisor_ = std::max(divisor_, faults == 1 ? kDivisorForOneFault : kLargestDivisor);
  cache_.write(fmt::format("{} {:.0f}", divisor_, now_));
}

}  // namespace spinseek::gpu
