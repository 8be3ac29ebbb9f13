// The dialect of kernels/common: what C++, CUDA and OpenCL C 1.2 all compile. Files in it use no
// references, templates or overloads, and write a structure's type as `struct Name`.
#pragma once

#ifdef __OPENCL_VERSION__

typedef int i32;
typedef uint u32;
typedef long i64;
typedef ulong u64;
#define SS_NAMESPACE_BEGIN
#define SS_NAMESPACE_END
#define SS_FN static inline
#define SS_GLOBAL __global

#else

#include "base/integers.h"

#define SS_NAMESPACE_BEGIN namespace spinseek {
#define SS_NAMESPACE_END }
#ifdef __CUDACC__
#define SS_FN __host__ __device__ __forceinline__
#else
#define SS_FN inline
#endif
#define SS_GLOBAL

#endif

#if defined(__OPENCL_VERSION__) || defined(__CUDA_ARCH__)
#define SS_ROLLED _Pragma("unroll 1")
#define SS_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define SS_ROLLED
#define SS_UNROLLED
#else
#define SS_ROLLED
#define SS_UNROLLED _Pragma("GCC unroll 16")
#endif

SS_NAMESPACE_BEGIN

// The upper half of a product, rounded down.
SS_FN u32 mul_high_u32(u32 a, u32 b) {
#if defined(__OPENCL_VERSION__)
  return mul_hi(a, b);
#elif defined(__CUDA_ARCH__)
  return __umulhi(a, b);
#else
  return (u32)(((u64)a * b) >> 32);
#endif
}

SS_FN i64 mul_high_i64(i64 a, i64 b) {
#if defined(__OPENCL_VERSION__)
  return mul_hi(a, b);
#elif defined(__CUDA_ARCH__)
  return __mul64hi(a, b);
#else
  return __extension__(i64)(((__int128)a * b) >> 64);
#endif
}

SS_NAMESPACE_END
