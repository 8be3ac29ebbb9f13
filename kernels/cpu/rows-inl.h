// Pass 2: transforms a group's rows, from column to m, and offers the sieve the cells that may
// pass. Two rows are packed into one complex transform, whose real part is the first row's cells
// and whose imaginary part is the second's.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_ROWS
#undef SPINSEEK_CPU_ROWS
#else
#define SPINSEEK_CPU_ROWS
#endif

#include <cmath>

#include "kernels/cpu/fft-inl.h"
#include "kernels/cpu/phasor-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// What one column of two rows gives the packed transform, at its own place and at its mirror image.
struct PackedColumn {
  // For a column that is its own mirror image.
  HWY_INLINE Complex both() const { return plus(own, mirrored); }

  Complex own;
  Complex mirrored;
};

// Two rows, and the twiddles between the passes.
struct TwoRows {
  HWY_INLINE PackedColumn operator[](std::size_t column) const {
    Complex a = times(load_once(points + column * stride), broadcast(twiddles[2 * column]));
    Complex b =
        times(load_once(points + column * stride + kPoint), broadcast(twiddles[2 * column + 1]));
    return {plus_i(a, b), {Add(a.re, b.im), Sub(b.re, a.im)}};
  }

  const float* points;
  std::size_t stride;
  const Twiddle* twiddles;
};

// These two pack the rows and do the transform's first stage, which leaves blocks of `size` points.
// The columns that the butterfly at c needs are also those that the one at size - c does.
HWY_NOINLINE inline void pack_radix_2(const TwoRows& source, std::size_t size, float* packed) {
  TwoRows rows = source;
  const auto butterfly = [=](std::size_t c, Complex x0, Complex x1) HWY_ATTR {
    store(plus(x0, x1), packed + c * kPoint);
    store(minus(x0, x1), packed + (size + c) * kPoint);
  };
  butterfly(0, rows[0].both(), rows[size].both());
  for (std::size_t c = 1, d = size - 1; c <= d; ++c, --d) {
    PackedColumn at_c = rows[c];
    PackedColumn at_d = rows[d];
    butterfly(c, at_c.own, at_d.mirrored);
    butterfly(d, at_d.own, at_c.mirrored);
  }
}

HWY_NOINLINE inline void pack_radix_4(const TwoRows& source, std::size_t size, float* packed) {
  TwoRows rows = source;
  const std::size_t quarter = size * kPoint;
  HalfButterfly(rows[0].both(), rows[size].own, rows[2 * size].both(), rows[size].mirrored)
      .finish(packed, quarter);
  for (std::size_t c = 1, d = size - 1; c <= d; ++c, --d) {
    PackedColumn at_c = rows[c];
    PackedColumn past_d = rows[size + d];
    PackedColumn at_d = rows[d];
    PackedColumn past_c = rows[size + c];
    HalfButterfly(at_c.own, past_c.own, past_d.mirrored, at_d.mirrored)
        .finish(packed + c * kPoint, quarter);
    HalfButterfly(at_d.own, past_d.own, past_c.mirrored, at_c.mirrored)
        .finish(packed + d * kPoint, quarter);
  }
}

class RowScreen {
 public:
  RowScreen(const SlicePlan& plan, u32 template_index, const LaneSlices& lanes, double margin,
            Sieve& sieve)
      : plan_(plan),
        twiddles_(plan.tables.blocks.data()),
        template_index_(template_index),
        lanes_(lanes),
        margin_(margin),
        sieve_(sieve) {
    // A leaf has a point in each section, in bit-reversed order.
    static_assert(Sieve::kSections == kLeafPoints);
    const auto& gates = sieve.section_gates();
    for (u32 i = 0; i < kLeafPoints; ++i) lowest_[i] = lowest_passing(gates[reverse_bits(i, 4)]);
  }

  // Returns the largest |S|. `packed` has room for a row.
  float run(const float* points, float* packed) {
    const Slicing slicing = plan_.scheme.slicing;
    Store(Zero(kFloats), kFloats, peaks_);
    between_ = plan_.tables.between.data();
    const u32 log2_radix = log2_first_radix(slicing.log2_width());
    const auto pack = log2_radix == 1 ? pack_radix_2 : pack_radix_4;
    const Layout layout = plan_.scheme.layout();
    const std::size_t stride = layout.column * kPoint;
    for (row_ = 0; row_ < slicing.rows(); row_ += 2) {
      pack({points, stride, between_}, slicing.width() >> log2_radix, packed);
      between_ += 2 * slicing.columns();
      points += layout.two_rows * kPoint;
      later_stages(packed, slicing.log2_width(), twiddles_, {points, stride}, *this);
    }
    return GetLane(MaxOfLanes(kFloats, Load(kFloats, peaks_)));
  }

  // The transform's last stage, which stores nothing unless a cell may pass.
  HWY_INLINE void operator()(float* leaf, std::size_t number, Lookahead& ahead) {
    // Each leaf asks for its share of the next twiddles.
    hwy::Prefetch(between_ + number * kLeafPoints);
    hwy::Prefetch(between_ + number * kLeafPoints + kLeafPoints / 2);
    Floats largest = Load(kFloats, peaks_);
    auto passes = FirstN(kFloats, 0);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < kLeafPoints; i += 4) {
      ahead.fetch();
      const HalfButterfly butterfly(leaf + i * kPoint, kPoint, {twiddles_, 4 * number + i / 4});
      largest = Max(largest, butterfly.largest());
      Floats parts[4];
      butterfly.larger_parts(parts);
      HWY_UNROLL(4)
      for (std::size_t k = 0; k < 4; ++k)
        passes = Or(passes, Ge(parts[k], Set(kFloats, lowest_[i + k])));
    }
    Store(largest, kFloats, peaks_);
    if (HWY_UNLIKELY(!AllFalse(kFloats, passes))) offer(leaf, number);
  }

 private:
  // No cell under this can reach the threshold, however the sieve rounds its upper bound.
  float lowest_passing(double threshold) const {
    return static_cast<float>(threshold - margin_ - 1 - std::abs(threshold) * 0x1p-22);
  }

  HWY_NOINLINE void offer(float* leaf, std::size_t number) {
    Lookahead nothing(leaf, 0);
    finish_leaf(leaf, twiddles_, number, leaf, nothing);
    const u32 slices = 1U << plan_.scheme.slicing.log2_slices;
    const u32* column_cells = &plan_.tables.column_cells[number * kLeafPoints];
    for (u32 i = 0; i < 2 * kLeafPoints; ++i) {
      const float* values = leaf + i * kLanes;
      if (AllFalse(kFloats, Ge(Load(kFloats, values), Set(kFloats, lowest_[i / 2])))) continue;
      const u32 cell = plan_.tables.row_cells[row_ + i % 2] + column_cells[i / 2];
      const float gate = lowest_passing(sieve_.gate(cell, slices));
      if (AllFalse(kFloats, Ge(Load(kFloats, values), Set(kFloats, gate)))) continue;
      for (u32 lane = 0; lane < lanes_.count; ++lane) {
        if (values[lane] < gate) continue;
        sieve_.offer({template_index_, lanes_.f1_index[lane], cell + lanes_.slice[lane]},
                     values[lane], margin_);
      }
    }
  }

  HWY_ALIGN float peaks_[kLanes];
  const SlicePlan& plan_;
  const Twiddle* twiddles_;
  u32 template_index_;
  const LaneSlices& lanes_;
  double margin_;
  Sieve& sieve_;
  float lowest_[kLeafPoints];
  u32 row_ = 0;
  const Twiddle* between_ = nullptr;  // of the next two rows to be packed
};

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
