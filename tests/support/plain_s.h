// S by its definition, pair by pair in double precision.
#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "app/photons/statistics.h"

namespace spinseek::testing {

// Pairs are at most `longest_lag` seconds apart. `taper` gives a pair's share from its lag over
// that.
template <class Taper>
Semicoherent plain_s(std::span<const double> seconds, std::span<const double> phase_turns,
                     std::span<const double> weights, double longest_lag, int harmonic,
                     Taper taper) {
  double sum = 0;
  double variance = 0;
  std::uint64_t pairs = 0;
  for (std::size_t k = 0; k < seconds.size(); ++k) {
    for (std::size_t j = k; j-- > 0 && seconds[k] - seconds[j] <= longest_lag; ++pairs) {
      const double weight =
          weights[j] * weights[k] * taper((seconds[k] - seconds[j]) / longest_lag);
      sum += weight * std::cos(2 * std::numbers::pi * harmonic * (phase_turns[k] - phase_turns[j]));
      variance += weight * weight;
    }
  }
  return {sum * std::sqrt(2 / variance), pairs};
}

inline double no_taper(double /*lag*/) { return 1; }
inline double screen_taper(double lag) { return std::pow(1 - lag * lag, 3); }

}  // namespace spinseek::testing
