// Sorts a template's pairs by where they fall, with a counting sort.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_SORT) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_SORT
#undef SPINSEEK_CPU_SORT
#else
#define SPINSEEK_CPU_SORT
#endif

#include <numeric>

#include "kernels/cpu/pair_chunks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// Sorts by column, or for spreading by column and then row. It costs nothing if the pairs are
// already in that order.
inline const SortedPairs& sort_pairs(const SlicePlan& plan, u32 template_index,
                                     Workspace& workspace) {
  const Slicing slicing = plan.scheme.slicing;
  SortedPairs& sorted = workspace.sorted;
  const SortedPairs::Order order{plan.band, template_index, slicing.log2_slices,
                                 plan.scheme.filling};
  if (sorted.order == order) return sorted;
  sorted.order.reset();

  const Strides strides =
      plan.scheme.filling == Filling::spread ? Strides{slicing.rows(), 1} : Strides{1, 0};
  sorted.pairs.resize(plan.pairing.pairs());
  sorted.starts.assign(slicing.columns() * strides.column + 2, 0);
  u32* const starts = sorted.starts.data();
  FoldedPair* const pairs = sorted.pairs.data();

  // Place p keeps its count at index p + 2 and its next free slot at p + 1, so that placing the
  // pairs leaves its start at p.
  for_each_chunk(plan.pairing, workspace.photons, slicing, strides, [=](const PairChunk& chunk) {
    for (u32 i = 0, count = chunk.count; i < count; ++i) ++starts[chunk.place[i] + 2];
  });
  std::partial_sum(sorted.starts.begin(), sorted.starts.end(), starts);
  for_each_chunk(plan.pairing, workspace.photons, slicing, strides, [=](const PairChunk& chunk) {
    for (u32 i = 0, count = chunk.count; i < count; ++i) {
      hwy::Prefetch(pairs + starts[chunk.place[i + PairChunk::kAhead] + 1]);
      pairs[starts[chunk.place[i] + 1]++] = chunk[i];
    }
  });
  sorted.order = order;
  return sorted;
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
