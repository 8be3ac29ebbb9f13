// Complex arithmetic on a warp's matrix fragments. Lane 4 g + t has the places that the PTX manual
// gives it for mma.m16n8k16.
#pragma once

#include <cuda_fp16.h>

#include "kernels/cuda/mma.cuh"
#include "kernels/gpu/device/dialect.cl"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::tensor {

using spinseek::operator*;

constexpr u32 kAllLanes = 0xffffffffU;

SS_DEVICE u32 bits(__half2 value) { return *reinterpret_cast<u32*>(&value); }
SS_DEVICE __half2 halves(u32 word) { return *reinterpret_cast<__half2*>(&word); }

// Two complex numbers.
struct Planar {
  __half2 re;
  __half2 im;
};

SS_DEVICE Planar planar(float2 first, float2 second) {
  return {__floats2half2_rn(first.x, second.x), __floats2half2_rn(first.y, second.y)};
}

SS_DEVICE Planar operator*(Planar a, Planar b) {
  return {__hfma2(a.re, b.re, __hneg2(__hmul2(a.im, b.im))),
          __hfma2(a.re, b.im, __hmul2(a.im, b.re))};
}

// One of the two as (re, im).
SS_DEVICE u32 interleaved(Planar value, u32 which) {
  return __byte_perm(bits(value.re), bits(value.im), which == 0 ? 0x5410 : 0x7632);
}

// A complex 8 by 8 matrix as a real 16 by 16 one, whose rows g and g + 8 give the real and the
// imaginary part of output row g.
struct Matrix {
  __half2 re_by_first;
  __half2 im_by_first;
  __half2 re_by_second;
  __half2 im_by_second;
};

// For a right operand that is real, and has 16 rows. The lane holds four elements of row g.
SS_DEVICE Matrix matrix(Planar first, Planar second) {
  return {first.re, first.im, second.re, second.im};
}

// For a right operand of two interleaved numbers, which these two elements of row g multiply.
SS_DEVICE Matrix matrix(float2 first, float2 second) {
  return {__floats2half2_rn(first.x, -first.y), __floats2half2_rn(first.y, first.x),
          __floats2half2_rn(second.x, -second.y), __floats2half2_rn(second.y, second.x)};
}

// The same value, but one whose origin the compiler cannot see. It then keeps neither the floats
// that a constant was rounded from, nor what a rare path derives from it, and so has the registers.
// tests/kernels/test_registers.py checks that.
SS_DEVICE u32 settled(u32 value) { return __shfl_xor_sync(kAllLanes, value, 0); }
SS_DEVICE __half2 settled(__half2 value) { return halves(settled(bits(value))); }
SS_DEVICE Planar settled(Planar value) { return {settled(value.re), settled(value.im)}; }
SS_DEVICE Matrix settled(Matrix value) {
  return {settled(value.re_by_first), settled(value.im_by_first), settled(value.re_by_second),
          settled(value.im_by_second)};
}

// sum + left * right. The lane holds two elements of the right operand's column g, and gets the
// elements (g, 2t) and (g, 2t + 1).
SS_DEVICE Planar multiply_add(const Matrix& left, __half2 first, __half2 second, Planar sum) {
  const uint2 words = mma(uint4{bits(left.re_by_first), bits(left.im_by_first),
                                bits(left.re_by_second), bits(left.im_by_second)},
                          {bits(first), bits(second)}, {bits(sum.re), bits(sum.im)});
  return {halves(words.x), halves(words.y)};
}

// The same where the right operand is real and has 8 rows.
SS_DEVICE Planar multiply_add(Planar left, __half2 right, Planar sum) {
  const uint2 words =
      mma(uint2{bits(left.re), bits(left.im)}, bits(right), {bits(sum.re), bits(sum.im)});
  return {halves(words.x), halves(words.y)};
}

SS_DEVICE Planar multiply(const Matrix& left, __half2 first, __half2 second) {
  return multiply_add(left, first, second, {halves(0), halves(0)});
}

// Where a 128-point transform wants its input: the four values of lane 4 g + t.
SS_DEVICE u32 input_place(u32 lane, u32 value) { return 8 * (lane % 4 + 4 * value) + lane / 4; }

// Its inverse, as 4 lane + value. A line holds 128 sets of 128 words, and column 128 high + low is
// word input_number(high) of set input_number(low). Each set is a 128-point transform's input,
// whose outputs make one value of each later transform.
SS_DEVICE u32 input_number(u32 place) {
  return 16 * (place % 8) + 4 * (place / 8 % 4) + place / 32;
}

// Pass 1 leaves rows 256 i + 32 g + 8 j + 2 t, and those after them, in line 128 i + 32 j + 4 g +
// t. With a row to a line, the rows after follow in 512 further lines.
SS_DEVICE u32 first_row_of(u32 line) {
  return line / 512 + line % 512 / 128 * 256 + line % 32 / 4 * 32 + line / 32 % 4 * 8 +
         line % 4 * 2;
}

// Lines are stored in bundles, interleaved by one turn's columns, so that pass 1 writes 64 bytes
// together. Larger bundles would scatter the reads of pass 2.
constexpr u32 kBundleLines = 2;

// Where a quad of words is, in quads.
SS_DEVICE u32 quad_address(u32 line, u32 quad) {
  constexpr u32 kRun = kTurnLists / 4;
  return line / kBundleLines * (kBundleLines * kColumns / 4) + line % kBundleLines * kRun +
         quad / kRun * (kBundleLines * kRun) + quad % kRun;
}

struct Tile {
  u32 which;
  u32 first_row;
  u32 rows;  // that exist, from first_row on; may be over kTileRows
};

SS_DEVICE Tile find_tile(const Launch& launch, u32 in_launch) {
  const u32 number = launch.first_tile + in_launch;
  const u32 which = mul_high_u32(2 * number, launch.per_tile);
  const u32 first_row = (number - which * launch.template_tiles) * kTileRows;
  return {which, first_row, launch.template_rows - first_row};
}

}  // namespace spinseek::tensor
