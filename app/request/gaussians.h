// Priors of the form VALUE+-SIGMA, and how far out they are searched.
#pragma once

#include <optional>

#include "app/timing/mjd.h"

namespace spinseek {

struct Gaussian {
  double value = 0;
  double sigma = 0;  // 0 fixes the value
};

struct DateGaussian {
  Mjd value;
  double sigma = 0;  // days
};

// The values are in the units of a BoxRequest's ranges.
struct Gaussians {
  std::optional<Gaussian> f0, f1, f2, pb, a1, ecc;
  std::optional<DateGaussian> tasc;

  // These count the priors with a sigma above 0: among a1, pb and tasc, and among the others.
  int in_orbit() const;
  int outside_orbit() const;
};

// Returns the probability that a Gaussian holds within this radius: P(χ² < sigmas²).
double share_within(double sigmas, int dimensions);
// Returns the inverse, rounded up to three decimals, since it enters a search's id.
double sigmas_holding(double share, int dimensions);

}  // namespace spinseek
