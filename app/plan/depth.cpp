#include "app/plan/depth.h"

#include <bit>

#include "app/space/eras.h"
#include "base/checks.h"
#include "kernels/backend/workload.h"

namespace spinseek {

Depth with_given(Depth depth, const GivenDepth& given) {
  for_each_setting([](const char*, auto& own, auto value) { own = value.value_or(own); }, depth,
                   given);
  return depth;
}

void check_depth(const GivenDepth& given) {
  constexpr Range kCombWidths{1.0 / 1024, 0.5};
  const Depth depth = with_given(kPlainDepth, given);
  if (given.window) check_between("window", depth.window, 1e-3, 0x1p28);
  // Barycentring may add a few pairs to those that were counted for the cut.
  check_between("max_pairs", depth.max_pairs, 1, kMaxPairs - kMaxPairs / 100);
  check_between("mismatch", depth.mismatch, 0.01, 2);
  if (depth.comb != 1 && !kCombWidths.holds(depth.comb)) {
    throw InputError("`comb`: it must be from {:.3g} to {}, or 1 for none", kCombWidths.low,
                     kCombWidths.high);
  }
  if (depth.cascade != 0) check_between("cascade", depth.cascade, 2, 100);
  check_between("oversample", depth.oversample, 1, 16);
  check_between("band_fraction", depth.band_fraction, 0.1, 1);
  check_between("taps", depth.taps, 1, 2);
  check_between("eras", depth.eras, 1, kMaxEras);
  const u64 size = depth.transform_size;
  if (given.transform_size &&
      (!std::has_single_bit(size) || size < 1U << kMinLog2Cells || size > 1U << kMaxLog2Cells)) {
    throw InputError("`transform_size`: {} is not a power of two from {} to {}", size,
                     1U << kMinLog2Cells, 1U << kMaxLog2Cells);
  }
}

}  // namespace spinseek
