// Pass 1: transforms each column of a group's points, from row to k.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_COLUMNS) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_COLUMNS
#undef SPINSEEK_CPU_COLUMNS
#else
#define SPINSEEK_CPU_COLUMNS
#endif

#include "kernels/cpu/fft-inl.h"
#include "kernels/cpu/margin.h"
#include "kernels/cpu/phasor-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// Stores a column's transform.
struct ColumnStore {
  HWY_INLINE void operator()(const float* leaf, std::size_t number, Lookahead& ahead) const {
    finish_leaf(leaf, twiddles, number, column + number * kLeafPoints * kPoint, ahead);
  }

  const Twiddle* twiddles;
  float* column;
};

// Streams a column's transform to its places in the rows, which pass 2 then reads in order.
struct ColumnStream {
  HWY_INLINE void operator()(const float* leaf, std::size_t number, Lookahead& /*ahead*/) const {
    ColumnStream own = *this;
    float* out = column + number * (kLeafPoints / 2) * two_rows;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i, out += 2 * own.two_rows) {
      HalfButterfly(leaf + 4 * i * kPoint, kPoint, {own.twiddles, 4 * number + i})
          .finish_streaming(out, out + own.two_rows);
    }
  }

  const Twiddle* twiddles;
  float* column;
  std::size_t two_rows;
};

// `input` is overwritten. Unless it is streamed, it may be the column's own place in `points`.
inline void transform_column(const SlicePlan& plan, u32 column, float* input, float* points) {
  const u32 log2_rows = plan.scheme.slicing.log2_rows();
  const Twiddle* twiddles = plan.tables.blocks.data();
  const Layout layout = plan.scheme.layout();
  float* const out = points + column * (layout.column * kPoint);
  if (plan.scheme.filling == Filling::streamed) {
    ColumnStream last_stage{twiddles, out, layout.two_rows * kPoint};
    transform(input, log2_rows, twiddles, {input, 0}, last_stage);
  } else {
    ColumnStore last_stage{twiddles, out};
    transform(input, log2_rows, twiddles, {out + layout.column * kPoint, 2 * kPoint}, last_stage);
  }
}

inline void transform_columns(const SlicePlan& plan, float* points) {
  const Slicing slicing = plan.scheme.slicing;
  for (u32 column = 0; column < slicing.columns(); ++column) {
    transform_column(plan, column, points + column * (slicing.column_stride() * kPoint), points);
  }
}

// For pairs sorted by column: adds up each column in the nearest cache just before its transform.
// Returns a bound on what rounding the sums does to any cell, in units of pair weight.
HWY_NOINLINE inline double fill_and_transform_columns(const SlicePlan& plan,
                                                      const LaneSlices& lanes,
                                                      const SortedPairs& sorted, float* input,
                                                      float* points) {
  const Slicing slicing = plan.scheme.slicing;
  const u32 row_shift = 32 - slicing.log2_cells + slicing.log2_width();
  const u32 last_row = slicing.rows() - 1;
  double squares = 0;
  for (u32 column = 0; column < slicing.columns(); ++column) {
    clear(input, slicing.rows());
    const std::span<const FoldedPair> pairs = sorted.at(column);
    squares += add_pairs(pairs, pairs.size(), lanes, [=](std::size_t i) {
      return input + (pairs[i].per_cell >> row_shift & last_row) * kPoint;
    });
    transform_column(plan, column, input, points);
  }
  hwy::FlushStream();
  return sums_error(squares, plan.pairing.pairs());
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
