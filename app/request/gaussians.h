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

// In the units of a BoxRequest's ranges.
struct Gaussians {
  std::optional<Gaussian> f0, f1, f2, pb, a1, ecc;
  std::optional<DateGaussian> tasc;

  // Those with a spread: of the axis, the period and the node, and of the rest.
  int in_orbit() const;
  int outside_orbit() const;
};

// The probability within so many sigmas of the centre, in one to three dimensions.
double share_within(double sigmas, int dimensions);
// Its inverse, rounded up to three decimals so that every machine agrees.
double sigmas_holding(double share, int dimensions);

}  // namespace spinseek
