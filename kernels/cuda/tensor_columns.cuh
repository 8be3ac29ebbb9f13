// Pass 1 on tensor cores, with no FFT. A column has only some tens of entries, and an entry's phase
// in row 32 u + v is a part for u plus a part for v. So the column's 1,024 rows of a tile are one
// matrix product: (32 u by entries) times (entries by 32 v).
//
// A warp owns a column at a time, and takes its entries eight at a step, two to a lane. A block
// owns adjacent words of the tile's lines, and transposes them through shared memory.
#pragma once

#include "kernels/cuda/tensor_core.cuh"

namespace spinseek::tensor {

// A number of rows, as steps of spin-down and of m.
struct RowOffset {
  u32 f1;
  u32 m;

  SS_DEVICE RowOffset(u32 rows, u32 log2_trial_rows)
      : f1(rows >> log2_trial_rows), m(rows & ((1U << log2_trial_rows) - 1)) {}
  SS_DEVICE Turns phase(const Entry& entry) const { return f1 * entry.f1_phase + m * entry.step; }
};

// A lane computes the factors for u = g and v = g itself. The other three of each are 8, 16 and 24
// further on, by steps that are the same for all g, so each g computes half of one such step.
struct LaneRows {
  RowOffset left;
  RowOffset right;
  RowOffset step;
  Turns step_part;  // 0 for the cosine, minus a quarter for the sine

  SS_DEVICE LaneRows(u32 g, u32 first_row, u32 first_f1, u32 log2_trial_rows)
      : left(first_row + 32 * g, log2_trial_rows),
        right(g, log2_trial_rows),
        step((g < 4 ? 8 : 256) << (g / 2 % 2), log2_trial_rows),
        step_part(g % 2 * (0U - SS_QUARTER_TURN)) {
    left.f1 += first_f1;
  }
};

struct ColumnSums {
  Planar at[4][4];  // rows 32 (8 i + g) + 8 j + 2 t and the next
};

SS_DEVICE void add_entries(const Entry& a, const Entry& b, const LaneRows& rows, float scale,
                           ColumnSums& sums) {
  const u32 own_part = bits(__floats2half2_rn(unit_phasor(rows.step.phase(a) + rows.step_part).x,
                                              unit_phasor(rows.step.phase(b) + rows.step_part).x));
  Planar steps[4];
#pragma unroll
  for (u32 s = 0; s < 4; ++s) {
    steps[s] = {halves(__shfl_sync(kAllLanes, own_part, 8 * s + threadIdx.x % 4)),
                halves(__shfl_sync(kAllLanes, own_part, 8 * s + 4 + threadIdx.x % 4))};
  }

  Planar right[4];
  right[0] = planar(unit_phasor(rows.right.phase(a)), unit_phasor(rows.right.phase(b)));
  right[1] = right[0] * steps[0];
  right[2] = right[0] * steps[1];
  right[3] = right[1] * steps[1];

  Planar left[4];
  left[0] =
      planar(unit_phasor(a.phase + rows.left.phase(a)), unit_phasor(b.phase + rows.left.phase(b)));
  const __half2 amplitudes = __floats2half2_rn(a.amplitude * scale, b.amplitude * scale);
  left[0] = {__hmul2(left[0].re, amplitudes), __hmul2(left[0].im, amplitudes)};
  left[1] = left[0] * steps[2];
  left[2] = left[0] * steps[3];
  left[3] = left[1] * steps[3];

#pragma unroll
  for (u32 i = 0; i < 4; ++i) {
    const Matrix factors = matrix(left[i]);
#pragma unroll
    for (u32 j = 0; j < 4; ++j) {
      sums.at[i][j] = multiply_add(factors, right[j].re, right[j].im, sums.at[i][j]);
    }
  }
}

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

SS_DEVICE Entry entry_or_none(const Entry* entries, u32 index, u32 end) {
  uint4 words{0, 0, 0, 0};
  if (index < end) words = __ldg(reinterpret_cast<const uint4*>(entries) + index);
  return {words.x, words.y, words.z, __uint_as_float(words.w)};
}

// Shared memory holds, for each of the block's columns, quads of the lines 32 apart.
template <bool kBytes>
SS_DEVICE u32 staged(u32 column, u32 quad) {
  return column * (kTileLines<kBytes> / 4) + (quad ^ (column / 4 * (32 / kBlockColumns) % 8));
}

template <bool kBytes>
SS_DEVICE void stage_column(const ColumnSums& sums, u32 column, uint4* stage) {
#pragma unroll
  for (u32 part = 0; part < kTileLines<kBytes> / 128; ++part) {
    u32 words[4];
#pragma unroll
    for (u32 j = 0; j < 4; ++j) {
      const Planar value = sums.at[part % 4][j];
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

#ifndef COLUMN_BLOCKS
#define COLUMN_BLOCKS 3
#endif
template <bool kBytes>
__global__ __launch_bounds__(kColumnThreads, COLUMN_BLOCKS) void columns(
    const ScreenSettings* __restrict__ job, const u32* __restrict__ starts,
    const Entry* __restrict__ entries, const i32* __restrict__ loads, u32 template_rows,
    u32 first_tile, uint4* __restrict__ middle) {
  extern __shared__ uint4 stage[];
  constexpr u32 kWarps = kColumnThreads / 32;
  constexpr u32 kWarpColumns = kBlockColumns / kWarps;
  const u32 in_launch = blockIdx.x / (kColumns / kBlockColumns);
  const u32 first_word = blockIdx.x % (kColumns / kBlockColumns) * kBlockColumns;
  const Tile tile = find_tile(first_tile + in_launch, template_rows);
  const u32 first_column = threadIdx.x / 32 * kWarpColumns;
  const u32 t = threadIdx.x % 4;

  // Lanes 2 n and 2 n + 1 fetch the start and the end of the warp's column n.
  const u32 limit = starts[tile.which * (kColumns + 1) +
                           column_at(first_word + first_column + threadIdx.x / 2 % kWarpColumns) +
                           threadIdx.x % 2];
  const LaneRows rows(threadIdx.x % 32 / 4, tile.first_row, job->first_f1,
                      job->log2_cells - 1 - kLog2Columns);
  const float scale = __fdividef(kFullScale, __int_as_float(loads[tile.which]));

  u32 next = __shfl_sync(kAllLanes, limit, 0);
  u32 end = __shfl_sync(kAllLanes, limit, 1);
  Entry a = entry_or_none(entries, next + t, end);
  Entry b = entry_or_none(entries, next + t + 4, end);
#pragma unroll 1
  for (u32 n = 0; n < kWarpColumns; ++n) {
    const Planar start = kBytes ? dither(tile.first_row * 16 + first_word + first_column + n)
                                : Planar{halves(0), halves(0)};
    ColumnSums sums;
#pragma unroll
    for (u32 i = 0; i < 16; ++i) sums.at[i / 4][i % 4] = start;

    // The next step's entries, of this column or the following one, load during this step.
    bool last_step = false;
    while (!last_step) {
      const Entry now_a = a;
      const Entry now_b = b;
      next += 8;
      last_step = next >= end;
      if (last_step) {
        next = __shfl_sync(kAllLanes, limit, 2 * n + 2);
        end = n + 1 < kWarpColumns ? __shfl_sync(kAllLanes, limit, 2 * n + 3) : 0;
      }
      a = entry_or_none(entries, next + t, end);
      b = entry_or_none(entries, next + t + 4, end);
      add_entries(now_a, now_b, rows, scale, sums);
    }
    stage_column<kBytes>(sums, first_column + n, stage);
  }
  __syncthreads();
  store_lines<kBytes>(stage, tile.rows, first_word,
                      middle + in_launch * (kTileLines<kBytes> * kColumns / 4));
}

}  // namespace spinseek::tensor
