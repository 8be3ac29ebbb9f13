// How pass 1 leaves its sums: as bytes or halves, transposed through shared memory into lines.
#pragma once

#include "kernels/cuda/tensor_core.cuh"

namespace spinseek::tensor {

// A tile that is at most half full needs only two of its four quarters.
template <u32 kQuarters>
struct ColumnSums {
  Planar at[kQuarters][4];  // rows 32 (8 i + g) + 8 j + 2 t and the next
};

// Two numbers between -1/2 and 1/2. With them added, rounding to bytes is unbiased and independent
// from column to column, however small a column's values are.
SS_DEVICE Planar dither(u32 seed) {
  u32 hash = (seed + 1) * 0x9e3779b1U;
  hash = (hash ^ (hash >> 15)) * 0x85ebca77U;
  hash = (hash ^ (hash >> 13)) * 0xc2b2ae3dU;
  const __half2 from_one = halves(((hash >> 6) & 0x03ff03ffU) | 0x3c003c00U);
  const __half2 centred =
      __hadd2(__hsub2(from_one, __float2half2_rn(1.5F)), __float2half2_rn(0x1p-11F));
  return {__low2half2(centred), __high2half2(centred)};
}

SS_DEVICE u32 as_bytes(Planar value) {
  const __half2 bias = __float2half2_rn(kByteBias);
  return __byte_perm(bits(__hadd2(value.re, bias)), bits(__hadd2(value.im, bias)), 0x6420);
}

// Shared memory holds, for each of the block's columns, quads of the lines 32 apart.
template <bool kBytes>
SS_DEVICE u32 staged(u32 column, u32 quad) {
  return column * (kTileLines<kBytes> / 4) + (quad ^ (column / 4 * (32 / kBlockColumns) % 8));
}

template <bool kBytes, u32 kQuarters>
SS_DEVICE void stage_column(const ColumnSums<kQuarters>& sums, u32 column, uint4* stage) {
#pragma unroll
  for (u32 part = 0; part < kTileLines<kBytes> / 128; ++part) {
    if (part % 4 >= kQuarters) continue;
    u32 words[4];
#pragma unroll
    for (u32 j = 0; j < 4; ++j) {
      const Planar value = sums.at[part % kQuarters][j];
      words[j] = kBytes ? as_bytes(value) : interleaved(value, part / 4);
    }
    stage[staged<kBytes>(column, 32 * part + threadIdx.x % 32)] = {words[0], words[1], words[2],
                                                                   words[3]};
  }
}

template <bool kBytes>
SS_DEVICE void store_lines(const uint4* stage, u32 rows, u32 first_word, uint4* tile) {
  constexpr u32 kRun = kBlockColumns / 4;
  const u32 columns = threadIdx.x % kRun * 4;
#pragma unroll
  for (u32 turn = 0; turn < kTileLines<kBytes> / 4 * kRun / kColumnThreads; ++turn) {
    const u32 quad = threadIdx.x / kRun + turn * (kColumnThreads / kRun);
    const u32 line = quad / 32 * 128 + quad % 32;
    if (first_row_of(line) >= rows) continue;
    const uint4 a = stage[staged<kBytes>(columns, quad)];
    const uint4 b = stage[staged<kBytes>(columns + 1, quad)];
    const uint4 c = stage[staged<kBytes>(columns + 2, quad)];
    const uint4 d = stage[staged<kBytes>(columns + 3, quad)];
    uint4* out = tile + quad_address(line, (first_word + columns) / 4);
    constexpr u32 kStride = 32 * kColumns / 4;
    out[0] = {a.x, b.x, c.x, d.x};
    out[kStride] = {a.y, b.y, c.y, d.y};
    out[2 * kStride] = {a.z, b.z, c.z, d.z};
    out[3 * kStride] = {a.w, b.w, c.w, d.w};
  }
}

}  // namespace spinseek::tensor
