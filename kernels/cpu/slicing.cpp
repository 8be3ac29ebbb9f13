#include "kernels/cpu/slicing.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace spinseek::cpu {
namespace {

constexpr u32 kMinLog2Length = 6;
constexpr u64 kLargestArray = 40 << 20;  // bytes, for each thread

u64 array_bytes(Slicing slicing, u32 lanes) {
  return u64{slicing.points()} * lanes * sizeof(Twiddle);
}

u32 reverse_bits(u32 value, u32 bits) {
  u32 reversed = 0;
  for (u32 i = 0; i < bits; ++i) reversed |= ((value >> i) & 1U) << (bits - 1 - i);
  return reversed;
}

std::complex<double> root(u32 power, u32 log2_order) {
  return std::polar(1.0, std::ldexp(2 * std::numbers::pi * power, -static_cast<int>(log2_order)));
}

Twiddle rounded(std::complex<double> value) {
  return {static_cast<float>(value.real()), static_cast<float>(value.imag())};
}

}  // namespace

// Fitted to AVX2 on Zen 3, where a pair takes 4 ns in an array of 1 MiB and 9 ns in one of 32 MiB.
// Near the best slicing the time is flat: half or twice the slices cost about a tenth more.
double Slicing::group_cycles(u32 pairs, u32 lanes) const {
  const double spill = std::max(0.0, std::log2(array_bytes(*this, lanes) / 0x1p20));
  return pairs * (12 + 0.5 * spill * spill) + points() * (1.5 * log2_length() + 8 + 2 * spill);
}

Slicing choose_slicing(u32 log2_cells, u32 pairs, const Batch& batch, u32 lanes, unsigned threads) {
  const auto cycles = [&](Slicing slicing) {
    const u64 groups = slicing.groups(batch.f1_count, lanes) * batch.templates;
    const u64 rounds = (groups + threads - 1) / threads;
    return static_cast<double>(rounds) * slicing.group_cycles(pairs, lanes);
  };
  Slicing best{log2_cells, log2_cells - kMinLog2Length};
  for (Slicing slicing{log2_cells, 0}; slicing.log2_length() > kMinLog2Length;
       ++slicing.log2_slices) {
    if (array_bytes(slicing, lanes) <= kLargestArray && cycles(slicing) < cycles(best)) {
      best = slicing;
    }
  }
  return best;
}

SliceTables::SliceTables(Slicing slicing, double scale) {
  const u32 log2_rows = slicing.log2_rows();
  const u32 log2_width = slicing.log2_width();
  const u32 log2_longest = std::max(log2_rows, log2_width);
  for (u32 block = 0; block < 1U << (log2_longest - 2); ++block) {
    for (u32 power = 1; power <= 3; ++power) {
      blocks.push_back(rounded(root(power * reverse_bits(block, log2_longest - 2), log2_longest)));
    }
  }

  between.resize(std::size_t{slicing.rows()} * slicing.columns());
  for (u32 row = 0; row < slicing.rows(); ++row) {
    const u32 k = reverse_bits(row, log2_rows);
    row_cells.push_back(k << slicing.log2_slices);
    const std::complex<double> step = root(k, slicing.log2_length());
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
