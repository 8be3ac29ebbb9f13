// Tapered pairs, and the orbit comb. docs/explanation/method.md gives the reasons.
#pragma once

#include <cmath>
#include <span>

#include "kernels/backend/units.h"
#include "kernels/common/score.h"

namespace spinseek {

// Pairs only photons that are nearly a whole number of orbits apart.
struct Comb {
  Frequency spacing = 0;  // the orbit's frequency; 0 for no comb
  Turns width = 0;        // epsilon: a pair's weight ends so far from a whole orbit; at most a half
  Turns gap = 0;          // of lag phase, taken out for each orbit
};

// A pair's weight is the photons' own times (1 - x^2)^3, where x^2 is the sum of the squares of its
// lag in windows and of its distance from a whole orbit in widths. The rms lag is a third of the
// window, less what the cut takes. It gives the same bits on every machine.
class Taper {
 public:
  Taper(Ticks window, const Comb& comb)
      : spacing_(comb.spacing),
        per_tick_(1 / static_cast<double>(window)),
        per_turn_(comb.spacing != 0 ? 1.0 / comb.width : 0) {}

  // Returns a pair's tapered weight. `full` is the pair_weight of its two photons.
  u32 weigh(u32 full, Ticks lag) const {
    const double along = static_cast<double>(lag) * per_tick_;
    const double across = static_cast<i32>(frequency_phase(spacing_, lag)) * per_turn_;
    const double left = 1 - along * along - across * across;
    return left > 0 ? static_cast<u32>(full * (left * left * left)) : 0;
  }

  // Returns the whole number of orbits that is nearest the lag, modulo 2^32.
  u32 orbits(Ticks lag) const {
    return static_cast<u32>(mul_high_i64(spacing_, lag)) + (frequency_phase(spacing_, lag) >> 31);
  }

 private:
  Frequency spacing_;
  double per_tick_;
  double per_turn_;
};

}  // namespace spinseek
