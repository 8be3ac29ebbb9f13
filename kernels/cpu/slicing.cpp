#include "kernels/cpu/slicing.h"

#include <algorithm>

namespace spinseek::cpu {

SliceTables::SliceTables(Slicing slicing, double scale) {
  const u32 log2_rows = slicing.log2_rows();
  const u32 log2_width = slicing.log2_width();
  blocks = block_twiddles(std::max(log2_rows, log2_width));

  between.resize(std::size_t{slicing.rows()} * slicing.columns());
  for (u32 row = 0; row < slicing.rows(); ++row) {
    const u32 k = reverse_bits(row, log2_rows);
    row_cells.push_back(k << slicing.log2_slices);
    const std::complex<double> step = root_of_unity(k, slicing.log2_length());
    std::complex<double> twiddle = scale / 2;  // pass 2 adds each column to its mirror image
    for (u32 column = 0; column < slicing.columns(); ++column, twiddle *= step) {
      between[(row / 2 * slicing.columns() + column) * 2 + row % 2] = rounded(twiddle);
    }
  }

  for (u32 position = 0; position < slicing.width(); ++position) {
    column_cells.push_back(reverse_bits(position, log2_width) << (log2_rows + slicing.log2_slices));
  }
}

u64 SliceTables::memory_used() const {
  return (blocks.size() + between.size()) * sizeof(Twiddle) +
         (row_cells.size() + column_cells.size()) * sizeof(u32);
}

}  // namespace spinseek::cpu
