// Stands in for CUDA's header of this name, on a processor with F16C.
#pragma once

#include <immintrin.h>

#include "tests/emulated/builtins.h"

struct __half {
  unsigned short bits;
};
struct __attribute__((aligned(4))) __half2 {
  __half x, y;
};

inline float __half2float(__half value) { return _cvtsh_ss(value.bits); }
inline float2 __half22float2(__half2 value) {
  return {__half2float(value.x), __half2float(value.y)};
}
inline __half __float2half_rd(float value) {
  return {static_cast<unsigned short>(_mm_cvtps_ph(_mm_set_ss(value), _MM_FROUND_TO_NEG_INF)[0])};
}
inline __half2 __floats2half2_rn(float x, float y) {
  return std::bit_cast<__half2>(
      _mm_cvtsi128_si32(_mm_cvtps_ph(_mm_setr_ps(x, y, 0, 0), _MM_FROUND_TO_NEAREST_INT)));
}
inline __half2 __float22half2_rn(float2 value) { return __floats2half2_rn(value.x, value.y); }
inline __half2 __float2half2_rn(float value) { return __floats2half2_rn(value, value); }
inline __half2 __halves2half2(__half low, __half high) { return {low, high}; }
inline __half2 __half2half2(__half value) { return {value, value}; }
inline __half __low2half(__half2 value) { return value.x; }
inline __half __high2half(__half2 value) { return value.y; }
inline __half2 __low2half2(__half2 value) { return {value.x, value.x}; }
inline __half2 __high2half2(__half2 value) { return {value.y, value.y}; }

inline __m128 wide(__half2 value) {
  return _mm_cvtph_ps(_mm_cvtsi32_si128(std::bit_cast<int>(value)));
}
inline __half2 narrow(__m128 value) { return __floats2half2_rn(value[0], value[1]); }

inline __half2 __hadd2(__half2 a, __half2 b) { return narrow(wide(a) + wide(b)); }
inline __half2 __hsub2(__half2 a, __half2 b) { return narrow(wide(a) - wide(b)); }
inline __half2 __hmul2(__half2 a, __half2 b) { return narrow(wide(a) * wide(b)); }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return narrow(wide(a) * wide(b) + wide(c));
}
inline __half2 __hneg2(__half2 a) {
  return std::bit_cast<__half2>(std::bit_cast<unsigned>(a) ^ 0x80008000U);
}
inline __half2 __habs2(__half2 a) {
  return std::bit_cast<__half2>(std::bit_cast<unsigned>(a) & 0x7fff7fffU);
}
inline __half __habs(__half a) { return __habs2({a, a}).x; }
inline bool __hlt(__half a, __half b) { return __half2float(a) < __half2float(b); }
inline unsigned __hge2_mask(__half2 a, __half2 b) {
  return (wide(a)[0] >= wide(b)[0] ? 0xffffU : 0) | (wide(a)[1] >= wide(b)[1] ? 0xffff0000U : 0);
}
