// The vector types of the CPU kernels.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_LANES
#undef SPINSEEK_CPU_LANES
#else
#define SPINSEEK_CPU_LANES
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstring>

#include "kernels/common/portable.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<u32> kWords;
inline constexpr hn::ScalableTag<i32> kSigned;
using Words = hn::Vec<hn::ScalableTag<u32>>;
using Signed = hn::Vec<hn::ScalableTag<i32>>;

inline constexpr hn::ScalableTag<float> kFloats;
using Floats = hn::Vec<hn::ScalableTag<float>>;
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

// A point is a vector of real parts and then one of imaginary parts: this many floats.
inline constexpr std::size_t kPoint = 2 * kLanes;

// In hot loops, local structures of vectors are not const: GCC 12 would also write them to memory.
struct Complex {
  Floats re;
  Floats im;
};

HWY_INLINE Complex load(const float* point) {
  return {Load(kFloats, point), Load(kFloats, point + kLanes)};
}

// The same, for a point that is used twice. GCC would load it for each use, and a butterfly would
// take a sixth longer.
HWY_INLINE Complex load_once(const float* point) {
  Complex value = load(point);
#if HWY_TARGET == HWY_AVX2
  asm("" : "+x"(value.re.raw), "+x"(value.im.raw));
#endif
  return value;
}

HWY_INLINE void store(Complex value, float* point) {
  Store(value.re, kFloats, point);
  Store(value.im, kFloats, point + kLanes);
}

// Past the caches, so that the point's place is not first read from memory.
HWY_INLINE void stream(Complex value, float* point) {
  Stream(value.re, kFloats, point);
  Stream(value.im, kFloats, point + kLanes);
}

HWY_INLINE Complex zero() { return {Zero(kFloats), Zero(kFloats)}; }

HWY_INLINE void clear(float* points, std::size_t count) {
  std::memset(points, 0, count * kPoint * sizeof(float));
}

template <std::size_t kPoints>
HWY_INLINE void prefetch(const float* points) {
  constexpr std::size_t kLine = 64 / sizeof(float);
  HWY_UNROLL(4)
  for (std::size_t at = 0; at < kPoints * kPoint; at += kLine) hwy::Prefetch(points + at);
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
