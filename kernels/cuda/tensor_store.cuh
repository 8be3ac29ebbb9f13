// How pass 1 leaves its sums: as bytes or halves, transposed through shared memory into lines.
#pragma once

#include "kernels/cuda/tensor_core.cuh"

namespace spinseek::tensor {

// A tile that is at most half full needs only one or two of its four quarters.
template <u32 kQuarters>
struct ListSums {
  // The list's own column, and its mirror with the real part negated. Each has rows
  // 32 (8 i + g) + 8 j + 2 t and the next.
  Planar at[2][kQuarters][4];
};

// A number is stored as a byte with 127.5 added: this, less the mean dither and the half's 1024.
constexpr float kByteBias = 1152;

// Two numbers between -1 and 0. With them added, rounding to bytes is unbiased and independent
// from column to column, however small a column's values are.
SS_DEVICE Planar dither(u32 seed, bool mirror) {
  u32 hash = (seed + 1) * 0x9e3779b1U;
  hash = (hash ^ (hash >> 15)) * 0x85ebca77U;
  hash = (hash ^ (hash >> 13)) * 0xc2b2ae3dU;
  const __half2 from_one = halves(((hash >> 6) & 0x03ff03ffU) | 0x3c003c00U);
  const __half2 both = __hadd2(__hsub2(from_one, __float2half2_rn(2)), __float2half2_rn(0x1p-11F));
  return {mirror ? __hneg2(__low2half2(both)) : __low2half2(both), __high2half2(both)};
}

// Rounds to bytes, and remembers whether all fitted. One that did has 0x64 as its half's high byte.
// Any other under 512 in size has 0x61 to 0x66, and so one of its two lowest bits.
class BytePacker {
  static_assert(kFullScale / kLeastNormShare < 480);

 public:
  SS_DEVICE u32 packed(Planar value) {
    const __half2 bias = __float2half2_rn(kByteBias);
    const u32 re = bits(__hadd2(value.re, bias));
    const u32 im = bits(__hadd2(value.im, bias));
    strays_ |= re | im;
    return __byte_perm(re, im, 0x6420);
  }

  SS_DEVICE bool overflowed() const { return (strays_ & 0x03000300U) != 0; }

 private:
  u32 strays_ = 0;
};

// The stage holds 512 lines at a time, for a turn's own columns and then for their mirrors, which
// run backwards. A quad is one column's words in four lines, 32 apart.
constexpr u32 kSheetLines = 512;
constexpr u32 kStageQuads = 2 * kTurnLists * kSheetLines / 4;

SS_DEVICE u32 staged(u32 column, u32 quad) {
  return column * (kSheetLines / 4) + (quad ^ (column & 4));
}

template <bool kBytes, u32 kQuarters>
SS_DEVICE void stage_sums(const ListSums<kQuarters>& sums, u32 sheet, BytePacker& packer,
                          uint4* stage) {
#pragma unroll
  for (u32 side = 0; side < 2; ++side) {
    const u32 column = side == 0 ? threadIdx.x / 32 : 2 * kTurnLists - 1 - threadIdx.x / 32;
#pragma unroll
    for (u32 i = 0; i < kQuarters; ++i) {
      u32 words[4];
#pragma unroll
      for (u32 j = 0; j < 4; ++j) {
        Planar value = sums.at[side][i][j];
        if (side == 1) value.re = __hneg2(value.re);
        words[j] = kBytes ? packer.packed(value) : interleaved(value, sheet);
      }
      stage[staged(column, 32 * i + threadIdx.x % 32)] = {words[0], words[1], words[2], words[3]};
    }
  }
}

// `lines` is where the sheet begins, and `rows` how many the tile has.
template <u32 kQuarters>
SS_DEVICE void store_sheet(const uint4* stage, u32 thread, u32 first_list, u32 rows, uint4* lines) {
  const u32 side = thread / 8 % 2;
  const u32 low = first_list / 128;
  if (low == (side == 0 ? 64 : 0)) return;
  const u32 first_word = side == 0 ? 128 * input_number(low) + first_list % 128
                                   : 128 * input_number(128 - low) + 120 - first_list % 128;
  const u32 columns = kTurnLists * side + thread % 2 * 4;
  const u32 first_quad = thread / 16 * 4 + thread / 2 % 4;
  const u32 first_line = first_quad / 32 * 128 + first_quad % 32;
  lines += quad_address(first_line, first_word / 4 + thread % 2);
#pragma unroll
  for (u32 half = 0; half < (kQuarters + 1) / 2; ++half) {
    if (first_row_of(first_line) + half * (kTileRows / 2) >= rows) continue;
    const u32 quad = first_quad + 64 * half;
    const uint4 a = stage[staged(columns, quad)];
    const uint4 b = stage[staged(columns + 1, quad)];
    const uint4 c = stage[staged(columns + 2, quad)];
    const uint4 d = stage[staged(columns + 3, quad)];
    constexpr u32 kStride = 32 * kColumns / 4;
    uint4* out = lines + 8 * half * kStride;
    __stcs(out, uint4{a.x, b.x, c.x, d.x});
    __stcs(out + kStride, uint4{a.y, b.y, c.y, d.y});
    __stcs(out + 2 * kStride, uint4{a.z, b.z, c.z, d.z});
    __stcs(out + 3 * kStride, uint4{a.w, b.w, c.w, d.w});
  }
}

}  // namespace spinseek::tensor
