#include "app/plan/higher_order_loss.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spinseek {

double higher_order_mismatch(const SearchRequest& request, double span_seconds,
                             double window_seconds, double comb_width) {
  constexpr double kPi = std::numbers::pi;
  const double harmonic = std::ranges::max(request.harmonics);
  const Range f2 = request.f2.value_or(Range{}).times(harmonic);
  // The rms of the frequency about the best line, and of the lag.
  const double hertz = std::max(-f2.low, f2.high) * span_seconds * span_seconds / std::sqrt(720);
  const double by_f2 = std::pow(hertz * std::min(window_seconds, span_seconds / 2), 2) / 12;

  // An eccentricity adds a wave of this many turns, at twice the orbit's frequency.
  const double turns = harmonic * request.box[kF0].high * request.box[kA1].high *
                       request.eccentricity.value_or(0) / 2;
  const double by_eccentricity =
      turns * turns * std::min(std::pow(4 * kPi * comb_width, 2) / 24, 1.0);
  return 2 * kPi * kPi * (by_f2 + by_eccentricity);
}

}  // namespace spinseek
