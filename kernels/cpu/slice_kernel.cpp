// One thread owns a group of slices from its pairs to its survivors, and each lane owns one slice.
// The points are stored column by column; slicing.h explains the rows and columns.
#include "kernels/cpu/slice_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/slice_kernel.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/fft-inl.h"
#include "kernels/cpu/scatter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

static_assert(kLanes <= kMaxLanes);

// Reads a point, and leaves it clear for the next group.
HWY_INLINE Complex take(float* point) {
  const Complex value = load(point);
  store({Zero(kFloats), Zero(kFloats)}, point);
  return value;
}

// Packs two rows into the input of one complex transform, whose real part will be the first row's
// cells and whose imaginary part the second's.
void pack_rows(const SlicePlan& plan, u32 first_row, float* points, float* packed) {
  const u32 width = plan.slicing.width();
  const std::size_t stride = plan.slicing.column_stride() * kPoint;
  const Twiddle* twiddles = &plan.tables.between[std::size_t{first_row} * plan.slicing.columns()];
  float* from = points + first_row * kPoint;
  for (u32 column = 0; column <= width / 2; ++column, from += stride, twiddles += 2) {
    const Complex a = times(take(from), broadcast(twiddles[0]));
    const Complex b = times(take(from + kPoint), broadcast(twiddles[1]));
    if (column == 0 || column == width / 2) {  // its own mirror image
      store({Add(a.re, a.re), Add(b.re, b.re)}, packed + column * kPoint);
    } else {
      store(plus_i(a, b), packed + column * kPoint);
      store({Add(a.re, b.im), Sub(b.re, a.im)}, packed + (width - column) * kPoint);
    }
  }
}

float largest_magnitude(const float* points, u32 count) {
  Complex even{Zero(kFloats), Zero(kFloats)};
  Complex odd = even;
  for (const float* at = points; at != points + count * kPoint; at += 2 * kPoint) {
    const Complex a = load(at);
    const Complex b = load(at + kPoint);
    even = {Max(even.re, Abs(a.re)), Max(even.im, Abs(a.im))};
    odd = {Max(odd.re, Abs(b.re)), Max(odd.im, Abs(b.im))};
  }
  return GetLane(MaxOfLanes(kFloats, Max(Max(even.re, even.im), Max(odd.re, odd.im))));
}

// No cell under this can reach the threshold, however the sieve rounds its upper bound.
float lowest_passing(Level threshold, double margin) {
  return static_cast<float>(threshold - margin - 1 - std::abs(threshold) * 0x1p-22);
}

// The slow path, for two transformed rows that may hold a survivor.
void offer_rows(const SlicePlan& plan, SliceGroup group, const LaneSlices& lanes, u32 first_row,
                const float* packed, double margin, Level floor, Sieve& sieve) {
  const Floats lowest = Set(kFloats, lowest_passing(floor, margin));
  const u32 slices = 1U << plan.slicing.log2_slices;
  for (u32 i = 0; i < 2 * plan.slicing.width(); ++i) {
    const float* values = packed + i * kLanes;
    if (AllFalse(kFloats, Ge(Load(kFloats, values), lowest))) continue;
    const u32 cell = plan.tables.row_cells[first_row + i % 2] + plan.tables.column_cells[i / 2];
    const float gate = lowest_passing(sieve.gate(cell, slices), margin);
    if (AllFalse(kFloats, Ge(Load(kFloats, values), Set(kFloats, gate)))) continue;
    for (u32 lane = 0; lane < group.count; ++lane) {
      if (values[lane] < gate) continue;
      sieve.offer({group.template_index, lanes.f1_index[lane], cell + lanes.slice[lane]},
                  values[lane], margin);
    }
  }
}

float screen_lanes(const SlicePlan& plan, SliceGroup group, Workspace& workspace, Sieve& sieve) {
  const Slicing slicing = plan.slicing;
  const Twiddle* twiddles = plan.tables.blocks.data();
  float* points = workspace.points.at_least(slicing.points() * kPoint);
  float* packed = workspace.row.at_least(slicing.width() * kPoint);
  const std::size_t stride = slicing.column_stride() * kPoint;
  const LaneSlices lanes(group, slicing.log2_slices);

  const double sums_error = Scatter(plan, lanes, workspace, points).add_all_pairs();
  const double margin =
      plan.transform_margin + sums_error * plan.pairing.sigma_per_weight() * SS_LEVELS_PER_SIGMA;

  for (u32 column = 0; column < slicing.columns(); ++column) {
    const u32 next = (column + 1) % slicing.columns();
    transform(points + column * stride, slicing.log2_rows(), twiddles,
              {points + next * stride, 2 * kPoint});
  }

  const Level floor = sieve.floor();
  float peak = 0;
  for (u32 row = 0; row < slicing.rows(); row += 2) {
    pack_rows(plan, row, points, packed);
    transform(packed, slicing.log2_width(), twiddles, {points + (row + 2) * kPoint, stride});
    const float largest = largest_magnitude(packed, slicing.width());
    peak = std::max(peak, largest);
    if (largest >= lowest_passing(floor, margin)) {
      offer_rows(plan, group, lanes, row, packed, margin, floor, sieve);
    }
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

float screen_group(const SlicePlan& plan, SliceGroup group, Workspace& workspace, Sieve& sieve) {
  return HWY_DYNAMIC_DISPATCH(screen_lanes)(plan, group, workspace, sieve);
}

}  // namespace spinseek::cpu
#endif
