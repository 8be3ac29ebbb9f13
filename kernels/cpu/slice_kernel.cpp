// One thread owns a run of slices from its pairs to its survivors, and each lane owns one slice.
// slicing.h explains the rows and columns of a group's points, and scheme.h how they are stored.
#include "kernels/cpu/slice_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/slice_kernel.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/columns-inl.h"
#include "kernels/cpu/rows-inl.h"
#include "kernels/cpu/scatter-inl.h"
#include "kernels/cpu/sort-inl.h"
#include "kernels/cpu/spread-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

static_assert(kLanes <= kMaxLanes);

// Returns a bound on what the filling does to any cell, in units of pair weight. Filling by column
// also does pass 1.
double fill_points(const SlicePlan& plan, SliceRun run, Workspace& workspace, float* points) {
  const Slicing slicing = plan.scheme.slicing;
  const LaneSlices lanes(run, 0, slicing.log2_slices);
  if (plan.scheme.filling == Filling::scattered) {
    return scatter_pairs(plan, lanes, workspace, points);
  }
  const SortedPairs& sorted = sort_pairs(plan, run.template_index, workspace);
  if (plan.scheme.filling == Filling::spread) {
    return Spreader(plan, run, workspace).fill(sorted, points);
  }
  return fill_and_transform_columns(plan, lanes, sorted,
                                    workspace.line.at_least(slicing.rows() * kPoint), points);
}

float screen_lanes(const SlicePlan& plan, SliceRun run, Workspace& workspace, Sieve& sieve) {
  const Slicing slicing = plan.scheme.slicing;
  const u32 groups = (run.count + kLanes - 1) / kLanes;
  const std::size_t group_floats = slicing.points() * kPoint;
  float* points = workspace.points.at_least(groups * group_floats);
  workspace.photons.move_to(plan.band, run.template_index);

  const double levels_per_weight = plan.pairing.sigma_per_weight() * SS_LEVELS_PER_SIGMA;
  const double margin =
      plan.transform_margin + levels_per_weight * fill_points(plan, run, workspace, points);

  float* packed = workspace.line.at_least(slicing.width() * kPoint);
  float peak = 0;
  for (u32 group = 0; group < groups; ++group, points += group_floats) {
    if (!plan.scheme.fills_by_column()) transform_columns(plan, points);
    const LaneSlices lanes(run, group, slicing.log2_slices);
    RowScreen rows(plan, run.template_index, lanes, margin, sieve);
    peak = std::max(peak, rows.run(points, packed));
  }
  return peak;
}

u32 count_lanes() { return kLanes; }

const char* target_name() {
  return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {

HWY_EXPORT(screen_lanes);
HWY_EXPORT(count_lanes);
HWY_EXPORT(target_name);

const char* instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

u32 vector_lanes() { return HWY_DYNAMIC_DISPATCH(count_lanes)(); }

float screen_run(const SlicePlan& plan, SliceRun run, Workspace& workspace, Sieve& sieve) {
  return HWY_DYNAMIC_DISPATCH(screen_lanes)(plan, run, workspace, sieve);
}

}  // namespace spinseek::cpu
#endif
