#include "app/space/time_structure.h"

#include <algorithm>
#include <cmath>

#include "kernels/common/follow.h"

namespace spinseek {

double TimeStructure::bound(double hertz) const {
  if (bounds.empty()) return 0;
  const auto last = static_cast<double>(bounds.size() - 1);
  const double place = std::clamp(std::log2(std::max(hertz, 1e-30)) - kLowestOctave, 0.0, last);
  const double below = bounds[static_cast<std::size_t>(place)];
  return below + (bounds[static_cast<std::size_t>(std::ceil(place))] - below) * std::fmod(place, 1);
}

double TimeStructure::bound_with_clock(double hertz) const {
  constexpr double kObserversSpeed = 1.3e-4;  // over that of light
  double squares = std::pow(bound(hertz), 2);
  for (u32 harmonic = 1; clock_step > 0 && harmonic <= SS_MAX_HARMONICS; ++harmonic) {
    const double signal = harmonic * hertz;
    if (signal * clock_step < 0.5) continue;
    const double offset = std::abs(std::remainder(signal, 1 / clock_step));
    squares += std::pow(bound(offset - kObserversSpeed * signal), 2);
  }
  return std::sqrt(squares);
}

double TimeStructure::leak(double offset_hertz) const {
  if (bounds.empty() || !(bounds.front() > 0)) return 0;
  return std::min(bound(offset_hertz) * std::sqrt(SS_MAX_HARMONICS) / bounds.front(), 1.0);
}

}  // namespace spinseek
