// How far the screen's S may be from the canonical one. All values are in levels.
#pragma once

#include <algorithm>

#include "kernels/backend/backend.h"

namespace spinseek::cpu {

// For all but the sums of pairs in each point, whose bound the kernel works out as it adds them.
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

}  // namespace spinseek::cpu
