// fixed_sine and mul_high_u32 of kernels/common in each lane, bit for bit.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_SINE) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_SINE
#undef SPINSEEK_CPU_SINE
#else
#define SPINSEEK_CPU_SINE
#endif

#include "kernels/common/fixed_point.h"
#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Words sine_magnitudes(Words phase) {
  return Set(kWords, sine_magnitude(GetLane(phase)));
}

HWY_INLINE Words mul_high(Words a, u32 b) { return Set(kWords, mul_high_u32(GetLane(a), b)); }

#else

// Moves the odd lanes to the even ones.
template <class Vector>
HWY_INLINE Vector odd_lanes(Vector lanes) {
  return BitCast(hn::DFromV<Vector>(), hn::ShiftRight<32>(BitCast(hn::ScalableTag<u64>(), lanes)));
}

HWY_INLINE Words mul_high_even(Words a, Words b) {
  return odd_lanes(BitCast(kWords, MulEven(a, b)));
}

HWY_INLINE Words mul_high(Words a, u32 b) {
  const Words factor = Set(kWords, b);
  return OddEven(BitCast(kWords, MulEven(odd_lanes(a), factor)), mul_high_even(a, factor));
}

// Takes the even lanes of x, and leaves its results in the odd lanes.
HWY_INLINE Words sine_polynomial(Words x) {
  const Words squared = mul_high_even(x, x);
  Words sum = Sub(Set(kWords, 10033533U), mul_high_even(Set(kWords, 323885U), squared));
  sum = Sub(Set(kWords, 171129709U), mul_high_even(sum, squared));
  sum = Sub(Set(kWords, 1387195753U), mul_high_even(sum, squared));
  sum = Sub(Set(kWords, 3373259347U), mul_high_even(sum, squared));
  return BitCast(kWords, MulEven(sum, x));
}

HWY_INLINE Words sine_magnitudes(Words phase) {
  const Signed falling = hn::ShiftRight<31>(BitCast(kSigned, Add(phase, phase)));
  const Words x = Xor(hn::ShiftLeft<2>(phase), BitCast(kWords, falling));
  return OddEven(sine_polynomial(odd_lanes(x)), odd_lanes(sine_polynomial(x)));
}

#endif

template <int kBits>
HWY_INLINE Signed fixed_sines(Words phase) {
  const Words magnitude =
      hn::ShiftRight<31 - kBits>(Add(sine_magnitudes(phase), Set(kWords, 1U << (30 - kBits))));
  const Signed negative = hn::ShiftRight<31>(BitCast(kSigned, phase));
  return Sub(Xor(BitCast(kSigned, magnitude), negative), negative);
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
