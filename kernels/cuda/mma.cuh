// The instructions for tensor cores. They stand apart so that the tests can put their own in their
// place.
#pragma once

namespace spinseek::tensor {

// a b + c in halves, from the lane's fragments of mma.m16n8k8.
__device__ __forceinline__ uint2 mma(uint2 a, unsigned b, uint2 c) {
  uint2 d;
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%5,%6};"
      : "=r"(d.x), "=r"(d.y)
      : "r"(a.x), "r"(a.y), "r"(b), "r"(c.x), "r"(c.y));
  return d;
}

// This does the same with the fragments of mma.m16n8k16.
__device__ __forceinline__ uint2 mma(uint4 a, uint2 b, uint2 c) {
#if __CUDA_ARCH__ >= 800
  uint2 d;
  asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%9};"
      : "=r"(d.x), "=r"(d.y)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "r"(c.x), "r"(c.y));
  return d;
#else
  return mma(uint2{a.z, a.w}, b.y, mma(uint2{a.x, a.y}, b.x, c));
#endif
}

}  // namespace spinseek::tensor
