// mma.m16n8k16 and k8 in halves, with the fragments that the PTX manual gives lane 4 g + t.
#pragma once

#include <cuda_fp16.h>

namespace spinseek::tensor {

inline uint2 rounded_once(uint4 a, uint2 b, uint2 c) {
  const auto& lanes = emulated::share_in_warp({a.x, a.y, a.z, a.w, b.x, b.y});
  const auto widened = [](u32 first, u32 second) {
    return _mm_cvtph_ps(_mm_cvtsi64_si128(static_cast<i64>(u64{second} << 32 | first)));
  };
  const u32 g = threadIdx.x % 32 / 4;
  const u32 t = threadIdx.x % 4;
  // Rows g and g + 8 by columns 2 t and 2 t + 1. Lane q of a quad has four terms of each.
  __m128 terms[4]{};
  for (u32 q = 0; q < 4; ++q) {
    const emulated::LaneWords& rows = lanes[4 * g + q];
    for (u32 i = 0; i < 4; ++i) {
      const emulated::LaneWords& column = lanes[4 * (2 * t + i % 2) + q];
      terms[i] += widened(rows[i / 2], rows[i / 2 + 2]) * widened(column[4], column[5]);
    }
  }
  const __m128 sums =
      _mm_hadd_ps(_mm_hadd_ps(terms[0], terms[1]), _mm_hadd_ps(terms[2], terms[3])) +
      widened(c.x, c.y);
  return {std::bit_cast<u32>(__floats2half2_rn(sums[0], sums[1])),
          std::bit_cast<u32>(__floats2half2_rn(sums[2], sums[3]))};
}

inline uint2 mma(uint2 a, u32 b, uint2 c) {
  return rounded_once(uint4{a.x, a.y, 0, 0}, uint2{b, 0}, c);
}

inline uint2 mma(uint4 a, uint2 b, uint2 c) {
  if (emulated::tensor_roundings == 1) return rounded_once(a, b, c);
  return mma(uint2{a.z, a.w}, b.y, mma(uint2{a.x, a.y}, b.x, c));
}

}  // namespace spinseek::tensor
