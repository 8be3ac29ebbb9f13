// The one instruction for tensor cores. It stands apart so that the tests can put their own in its
// place.
#pragma once

namespace spinseek::tensor {

// a b + c in halves, from the lane's fragments of mma.m16n8k16.
__device__ __forceinline__ uint2 mma(uint4 a, uint2 b, uint2 c) {
  uint2 d;
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%9};"
#else
  asm("{ .reg .b32 re, im;"
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {re,im}, {%2,%3}, {%6}, {%8,%9};"
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5}, {%7}, {re,im}; }"
#endif
      : "=r"(d.x), "=r"(d.y)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "r"(c.x), "r"(c.y));
  return d;
}

}  // namespace spinseek::tensor
