// How a trial's transform is cut into slices that fit the cache, and the tables for one slice.
//
// A slice is the cells that are congruent modulo D = 2^log2_slices. Cell r + D q is
//   the sum over pairs of weight cos(phase + r bin / N + q bin / L),   with L = N / D,
// so a slice is a transform of length L of its own, whose input is the pairs turned by r bin / N
// and placed at bin modulo L. Each doubling of D halves the array and spares a stage of the
// transform, but doubles the work on pairs.
//
// That place is laid out as row * width + column, and q as k + rows * m. Pass 1 transforms each
// column, from row to k. Pass 2 transforms each k, from column to m. Only real parts are wanted,
// and a cosine is even, so a pair beyond the middle column is negated and only half the columns
// exist.
#pragma once

#include <vector>

#include "kernels/backend/backend.h"
#include "kernels/cpu/twiddles.h"

namespace spinseek::cpu {

inline constexpr u32 kMinLog2Length = 10;  // each pass has 32 points or more

struct Slicing {
  u32 log2_cells = 0;
  u32 log2_slices = 0;

  u32 log2_length() const { return log2_cells - log2_slices; }
  u32 log2_rows() const { return (log2_length() + 1) / 2; }
  u32 log2_width() const { return log2_length() / 2; }
  u32 rows() const { return 1U << log2_rows(); }
  u32 width() const { return 1U << log2_width(); }
  u32 columns() const { return width() / 2 + 1; }
  // From one column to the next, if each is stored whole. The gap spreads a row over all the
  // cache's sets.
  u32 column_stride() const { return rows() + 2; }
  u32 points() const { return columns() * column_stride(); }

  // The vectors of slices that cover one template's trials.
  u64 groups(u32 f1_count, u32 lanes) const {
    return ((u64{f1_count} << log2_slices) + lanes - 1) / lanes;
  }
};

struct SliceTables {
  // The transform's output is multiplied by `scale`.
  SliceTables(Slicing slicing, double scale);

  u64 memory_used() const;

  std::vector<Twiddle> blocks;
  // Between the passes: for each two rows of pass 1's output, for each column, one for each row.
  std::vector<Twiddle> between;
  // The transforms leave their output in bit-reversed order. A cell is the sum of its slice's
  // number and these, at its positions in the outputs of passes 1 and 2.
  std::vector<u32> row_cells;
  std::vector<u32> column_cells;
};

}  // namespace spinseek::cpu
