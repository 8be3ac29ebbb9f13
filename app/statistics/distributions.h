// The normal and χ² distributions, and that of the semicoherent statistic S in noise.
#pragma once

#include <functional>
#include "base/range.h"

namespace spinseek {

// Returns the chance that a standard normal variable exceeds `sigmas`.
double chance_above(double sigmas);

// The first returns the chance that χ² exceeds `value`, and the second is its inverse.
double chi_square_tail(double value, int degrees);
double chi_square_level(double chance, int degrees);

// In noise S has mean 0, variance 1 and some skewness γ. We take it for a shifted χ² with those
// moments, whose cube root is nearly normal (Wilson and Hilferty 1931). So S is as rare as z sigmas
// if 1 + γS/2 = (1 − γ²/36 + γz/6)³. The first returns z, and the second the S of a given chance.
double normal_sigmas(double s, double skewness);
double noise_level(double chance, double skewness);

// Returns where a rising function reaches 0 in `range`, or the nearer end if it does not cross 0.
double root_in(Range range, const std::function<double(double)>& rising);

}  // namespace spinseek
