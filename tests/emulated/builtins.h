// What nvcc gives a kernel without any header, as far as ours use it.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "tests/emulated/block.h"

#define __global__
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, together)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__
#define threadIdx (::spinseek::emulated::thread_index)
#define blockIdx (::spinseek::emulated::block_index)
#define gridDim (::spinseek::emulated::grid_size)

struct float2 {
  float x, y;
};
struct float4 {
  float x, y, z, w;
};
struct uint2 {
  unsigned x, y;
};
struct uint4 {
  unsigned x, y, z, w;
};

using std::fabs, std::fmax, std::fmin, std::max, std::min;

inline float2 make_float2(float x, float y) { return {x, y}; }
inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w) { return {x, y, z, w}; }
inline int __float_as_int(float value) { return std::bit_cast<int>(value); }
inline float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline int saturated(float value) {
  return static_cast<int>(std::clamp<double>(value, -0x1p31, 0x1p31 - 1));
}
inline int __float2int_rn(float value) { return saturated(std::nearbyint(value)); }
inline int __float2int_rd(float value) { return saturated(std::floor(value)); }
inline int __float2int_ru(float value) { return saturated(std::ceil(value)); }
inline float __fdividef(float a, float b) { return a / b; }
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline uint4 __ldg(const uint4* at) { return *at; }
inline uint4 __ldcs(const uint4* at) { return *at; }
inline void __stcs(uint4* at, uint4 value) { *at = value; }
#define __sincosf sincosf

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  const spinseek::u64 bytes = spinseek::u64{high} << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (picks >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

template <class T>
T atomicAdd(T* sum, std::type_identity_t<T> term) {
  return std::exchange(*sum, *sum + term);
}
inline int atomicMax(int* most, int value) { return std::exchange(*most, std::max(*most, value)); }

inline void __syncthreads() { spinseek::emulated::wait_for_block(); }
inline void __syncwarp() { spinseek::emulated::share_in_warp({}); }
inline unsigned __shfl_sync(unsigned /*all*/, unsigned value, unsigned lane) {
  return spinseek::emulated::share_in_warp({value})[lane % 32][0];
}
inline unsigned __shfl_xor_sync(unsigned all, unsigned value, unsigned flips) {
  return __shfl_sync(all, value, threadIdx.x ^ flips);
}
inline unsigned __ballot_sync(unsigned /*all*/, bool vote) {
  const auto& lanes = spinseek::emulated::share_in_warp({vote ? 1U : 0U});
  unsigned votes = 0;
  for (int lane = 0; lane < 32; ++lane) votes |= lanes[lane][0] << lane;
  return votes;
}
inline bool __any_sync(unsigned all, bool vote) { return __ballot_sync(all, vote) != 0; }
