// The tail of S in noise, as that of a χ² with the same skewness (Wilson and Hilferty 1931).
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/statistics/bisect.h"

namespace spinseek {

// For a normal distribution.
inline double chance_above(double sigmas) { return std::erfc(sigmas / std::numbers::sqrt2) / 2; }

// The S that is as rare as so many sigmas of a normal distribution.
inline double skewed_level(double sigmas, double skewness) {
  const double spread = skewness / 6;
  return 2 / skewness * (std::pow(1 - spread * spread + sigmas * spread, 3) - 1);
}

inline double normal_sigmas(double s, double skewness) {
  const double spread = skewness / 6;
  return (std::cbrt(1 + s * skewness / 2) - 1 + spread * spread) / spread;
}

// The S that noise passes with this chance.
inline double noise_level(double chance, double skewness) {
  return skewed_level(bisect({-5, 40}, [&](double x) { return chance_above(x) <= chance; }),
                      skewness);
}

}  // namespace spinseek
