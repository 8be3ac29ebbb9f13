// Filling::scattered: adds every pair to the points of a group of slices, in the photons' order.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_SCATTER) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_SCATTER
#undef SPINSEEK_CPU_SCATTER
#else
#define SPINSEEK_CPU_SCATTER
#endif

#include <span>

#include "kernels/cpu/margin.h"
#include "kernels/cpu/pair_chunks-inl.h"
#include "kernels/cpu/phasor-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// Returns the sum of the squares of the results, in the lane where that is largest.
HWY_NOINLINE inline float scatter_chunk(const PairChunk& chunk, const LaneSlices& lanes,
                                        float* points) {
  return add_pairs(chunk, chunk.count, lanes, [&chunk, points](std::size_t i) HWY_ATTR {
    prefetch<1>(points + chunk.place[i + PairChunk::kAhead]);
    return points + chunk.place[i];
  });
}

inline void move_to_totals(float* points, std::span<double> totals) {
  for (std::size_t at = 0; at < totals.size(); at += kPoint) {
    for (std::size_t i = 0; i < kPoint; ++i) totals[at + i] += points[at + i];
    store(zero(), points + at);
  }
}

// Returns a bound on what rounding the sums does to any cell, in units of pair weight.
inline double scatter_pairs(const SlicePlan& plan, const LaneSlices& lanes, Workspace& workspace,
                            float* points) {
  const Slicing slicing = plan.scheme.slicing;
  clear(points, slicing.points());

  // Long sums are moved to double precision now and then, or their errors would set the margin.
  const bool long_sums = plan.pairing.pairs() > kLongestSum * slicing.points();
  const u64 stretch = u64{kLongestSum / 8} * slicing.points();
  std::vector<double>& totals = workspace.totals;
  totals.assign(long_sums ? slicing.points() * kPoint : 0, 0);

  double squares = 0;
  u64 added = 0;
  const Strides strides{slicing.column_stride() * u32{kPoint}, kPoint};
  for_each_chunk(plan.pairing, workspace.photons, slicing, strides, [&](const PairChunk& chunk) {
    squares += scatter_chunk(chunk, lanes, points);
    added += chunk.count;
    if (added < stretch) return;
    move_to_totals(points, totals);
    added = 0;
  });
  move_to_totals(points, totals);
  std::copy(totals.begin(), totals.end(), points);
  return sums_error(squares, plan.pairing.pairs());
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
