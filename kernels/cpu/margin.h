// How far the screen's S may be from the canonical one.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/backend/backend.h"
#include "kernels/cpu/spreading.h"

namespace spinseek::cpu {

// In levels, for all but the filling of the points, whose bound the kernel works out as it goes.
inline double transform_margin(const Pairing& pairing, Level peak_limit) {
  const double largest = pairing.largest_sigma() * SS_LEVELS_PER_SIGMA;
  const double peak = std::clamp<double>(peak_limit, 0, largest);
  // The canonical cosine is rounded by up to 2^-16, and ours is within 2^-20 of the true one. Even
  // with every error on one side that makes `at_worst`. Where phases differ the errors are
  // independent, and add up to 0.05 levels rms. Pairs with the same bin and phase err together, but
  // they raise the transform's rms, and so its peak, by the same factor.
  const double at_worst = largest * (0x1p-16 + 0x1p-20);
  const double cosines = std::min(at_worst, 1 + peak * 0x1p-13);
  // Each value inside a transform is a mean of outputs, so it is at most the peak. Up to 12
  // radix-4 stages each round it by a few times 2^-24.
  const double butterflies = peak * 0x1p-18;
  return cosines + butterflies;
}

// In units of pair weight, for additions whose results have this sum of squares. Each errs by at
// most 2^-24 of its result, and Cauchy-Schwarz bounds their sum. The 2 allows for rounding the
// totals, and for processors that round each product too.
inline double sums_error(double squares, double additions) {
  return 2 * 0x1p-24 * std::sqrt(squares * additions);
}

// In units of pair weight, for all of spreading but its sums, with every pair's error on one side.
// The grid's transform also has outputs that are never looked at, so the peak is no bound on its
// values, but the weights are. Its stages, at most five, and the steps around them round a pair's
// share by under 48 times 2^-24.
inline double spreading_error(const Pairing& pairing) {
  if (pairing.sigma_per_weight() == 0) return 0;
  const double weights = pairing.largest_sigma() / pairing.sigma_per_weight();
  return weights * (kSpreadingError + 48 * 0x1p-24 * kSpreadingGain);
}

}  // namespace spinseek::cpu
