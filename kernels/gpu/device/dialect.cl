// What CUDA and OpenCL C spell differently in the kernels of this folder. Whoever compiles them
// defines SS_GROUP, the threads in the largest work-group: a power of two from 16 to 256.
//
// SS_KERNEL_OF declares a kernel with the threads of its group, as kernel_list.h has them, and the
// groups that should fit a multiprocessor's registers together.
#pragma once

#include "kernels/gpu/records.h"

#ifdef __OPENCL_VERSION__

#define SS_KERNEL_OF(threads, together) \
  __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define SS_DEVICE static inline __attribute__((always_inline))
#define SS_SHARED __local
#define SS_LOCAL __local
// The mask changes nothing, but tells the compiler enough to fold most sums of addresses.
#define SS_THREAD ((u32)get_local_id(0) & (SS_GROUP - 1))
#define SS_GROUP_ID ((u32)get_group_id(0))
#define SS_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define SS_FLOAT2(x, y) ((float2)(x, y))
#define SS_UINT4(x, y, z, w) ((uint4)(x, y, z, w))
#define SS_ATOMIC_ADD atomic_add
#define SS_ATOMIC_MAX atomic_max
#define SS_LOWEST_BIT(word) (31U - clz((word) & (0U - (word))))
#define SS_FLOAT_BITS as_int
#define SS_BITS_FLOAT as_float
#define SS_ROUND convert_int_rte
#define SS_ROUND_DOWN convert_int_sat_rtn
#define SS_ROUND_UP convert_int_sat_rtp

// The numbers that transforms work in, and the twiddles that they are multiplied by.
#ifdef SS_HALF_ARITHMETIC
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half Real;
typedef half4 Complex;  // two numbers: both real parts, then both imaginary
typedef half2 Factor;
#else
typedef float Real;
typedef float2 Complex;
typedef float2 Factor;
#endif
#define SS_FACTOR(x, y) ((Factor)((Real)(x), (Real)(y)))

SS_DEVICE float2 load_half2(__global const float2* array, u32 i) {
  return vload_half2(i, (__global const half*)array);
}

SS_DEVICE void store_half2(__global float2* array, u32 i, float2 value) {
  vstore_half2_rte(value, i, (__global half*)array);
}

// Reads a word that other work-groups raise atomically. A stale value only costs time.
SS_DEVICE i32 peek(volatile __global i32* word) {
#ifdef SS_ATOMIC_READS
  return atomic_or(word, 0);
#else
  return *word;
#endif
}

SS_DEVICE void add_float(volatile __global float* sum, float term) {
  volatile __global int* bits = (volatile __global int*)sum;
  int expected = 0;
  int seen;
  while ((seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + term))) != expected) {
    expected = seen;
  }
}

#ifdef SS_HALF_ARITHMETIC
// The cosine and sine, good to 2^-14: the polynomials of least error over a whole turn.
SS_DEVICE float2 unit_phasor(Turns phase) {
  const float x = (float)(i32)phase * 0x1p-31f;
  const float q = x * x;
  return (float2)(0.9999598f +
                      q * (-4.93276f + q * (4.042089f + q * (-1.287555f + q * 0.1783068f))),
                  x * (3.141528f +
                       q * (-5.166402f + q * (2.542713f + q * (-0.5818594f + q * 0.06402615f)))));
}
#else
// The cosine and sine, good to 2^-21. OpenCL promises no accuracy for its native ones, and its
// others are slow, so these are Taylor series about the nearest quarter turn.
SS_DEVICE float2 unit_phasor(Turns phase) {
  const u32 quarters = (phase + SS_QUARTER_TURN / 2) >> 30;
  const float x = (float)(i32)(phase << 2) * (1.57079632679f / 4294967296.0f);
  const float q = x * x;
  const float c = 1.0f + q * (-0.5f + q * (1.0f / 24 + q * (-1.0f / 720 + q * (1.0f / 40320))));
  const float s = x + x * q * (-1.0f / 6 + q * (1.0f / 120 + q * (-1.0f / 5040)));
  const float2 turned = (quarters & 1U) != 0 ? (float2)(-s, c) : (float2)(c, s);
  return (quarters & 2U) != 0 ? -turned : turned;
}
#endif

#else

#include <cuda_fp16.h>

#define SS_KERNEL_OF(threads, together) \
  extern "C" __global__ __launch_bounds__(threads, together) void
#define SS_DEVICE __device__ __forceinline__
#define SS_SHARED __shared__
#define SS_LOCAL
#define SS_THREAD threadIdx.x
#define SS_GROUP_ID blockIdx.x
#define SS_BARRIER __syncthreads
#define SS_FLOAT2 make_float2
#define SS_UINT4 make_uint4
#define SS_FACTOR make_float2
#define SS_ATOMIC_ADD atomicAdd
#define SS_ATOMIC_MAX atomicMax
#define SS_LOWEST_BIT(word) ((u32)__ffs((int)(word)) - 1)
#define SS_FLOAT_BITS __float_as_int
#define SS_BITS_FLOAT __int_as_float
#define SS_ROUND __float2int_rn
#define SS_ROUND_DOWN __float2int_rd
#define SS_ROUND_UP __float2int_ru

namespace spinseek {

using Real = float;
using Complex = float2;
using Factor = float2;

SS_DEVICE float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
SS_DEVICE float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
SS_DEVICE float2 operator*(float2 a, float b) { return {a.x * b, a.y * b}; }

SS_DEVICE float2 load_half2(const float2* array, u32 i) {
  return __half22float2(reinterpret_cast<const __half2*>(array)[i]);
}

SS_DEVICE void store_half2(float2* array, u32 i, float2 value) {
  reinterpret_cast<__half2*>(array)[i] = __float22half2_rn(value);
}

SS_DEVICE i32 peek(volatile i32* word) { return *word; }

SS_DEVICE void add_float(float* sum, float term) { atomicAdd(sum, term); }

SS_DEVICE float2 unit_phasor(Turns phase) {
  float2 result;
  __sincosf(static_cast<float>(static_cast<i32>(phase)) * (6.28318530718F / 4294967296.0F),
            &result.y, &result.x);
  return result;
}

}  // namespace spinseek

#endif

SS_NAMESPACE_BEGIN

SS_DEVICE Factor narrowed(float2 value) { return SS_FACTOR(value.x, value.y); }

// The sum of every thread's value, for thread 0. `scratch` has a word a thread.
SS_DEVICE i64 group_sum(i64 value, SS_LOCAL i64* scratch) {
  scratch[SS_THREAD] = value;
  for (u32 reach = SS_GROUP / 2; reach > 0; reach /= 2) {
    SS_BARRIER();
    if (SS_THREAD < reach) scratch[SS_THREAD] += scratch[SS_THREAD + reach];
  }
  SS_BARRIER();
  return scratch[SS_THREAD];
}

SS_NAMESPACE_END

#define SS_KERNEL SS_KERNEL_OF(SS_GROUP, 3)
#define SS_ITEM (SS_GROUP_ID * SS_GROUP + SS_THREAD)
