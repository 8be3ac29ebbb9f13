// Complex Fourier transforms, one in each lane, so that no lane ever meets another.
//
// The transform is the value of a polynomial at the roots of unity, found by reducing it modulo
// ever smaller factors of x^n - 1. That works in place, with the same twiddles throughout a block,
// and leaves bit-reversed order.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_FFT) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_FFT
#undef SPINSEEK_CPU_FFT
#else
#define SPINSEEK_CPU_FFT
#endif

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/slicing.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

HWY_INLINE Complex broadcast(Twiddle twiddle) {
  return {Set(kFloats, twiddle.re), Set(kFloats, twiddle.im)};
}

HWY_INLINE Complex plus(Complex a, Complex b) { return {Add(a.re, b.re), Add(a.im, b.im)}; }
HWY_INLINE Complex minus(Complex a, Complex b) { return {Sub(a.re, b.re), Sub(a.im, b.im)}; }
// a + i b and a - i b.
HWY_INLINE Complex plus_i(Complex a, Complex b) { return {Sub(a.re, b.im), Add(a.im, b.re)}; }
HWY_INLINE Complex minus_i(Complex a, Complex b) { return {Add(a.re, b.im), Sub(a.im, b.re)}; }

HWY_INLINE Complex times(Complex a, Complex b) {
  return {NegMulAdd(a.im, b.im, Mul(a.re, b.re)), MulAdd(a.im, b.re, Mul(a.re, b.im))};
}

// Asks for the next transform's input a little at a time, so that it arrives during this one.
class Lookahead {
 public:
  // The input is runs of two points, `stride` floats apart.
  Lookahead(const float* first, std::size_t stride) : first_(first), stride_(stride) {}

  // The share that goes with the four points of a last butterfly.
  HWY_INLINE void fetch(u32 butterfly) const {
    const float* run = first_ + 2 * butterfly * stride_;
    prefetch<2>(run);
    prefetch<2>(run + stride_);
  }

 private:
  const float* first_;
  std::size_t stride_;
};

// Splits a block of four times `quarter` floats into four blocks.
HWY_INLINE void radix_4(float* block, std::size_t quarter, const Twiddle* twiddles) {
  const Complex t1 = broadcast(twiddles[0]);
  const Complex t2 = broadcast(twiddles[1]);
  const Complex t3 = broadcast(twiddles[2]);
  for (float* at = block; at != block + quarter; at += kPoint) {
    const Complex x1 = times(load(at + quarter), t1);
    const Complex x3 = times(load(at + 3 * quarter), t3);
    const Complex odd_sum = plus(x1, x3);
    const Complex odd_difference = minus(x1, x3);
    const Complex x0 = load(at);
    const Complex x2 = times(load(at + 2 * quarter), t2);
    const Complex even_sum = plus(x0, x2);
    const Complex even_difference = minus(x0, x2);
    store(plus(even_sum, odd_sum), at);
    store(minus(even_sum, odd_sum), at + quarter);
    store(plus_i(even_difference, odd_difference), at + 2 * quarter);
    store(minus_i(even_difference, odd_difference), at + 3 * quarter);
  }
}

// Finishes the block of that number among those of its size, which is a power of four. It goes
// depth first, so that all but the first stages run in the nearest cache.
inline void finish_block(float* block, u32 log2_points, u32 number, const Twiddle* twiddles,
                         Lookahead next) {
  const std::size_t quarter = kPoint << (log2_points - 2);
  radix_4(block, quarter, twiddles + 3 * number);
  if (log2_points == 4) {
    for (u32 i = 0; i < 4; ++i) {
      next.fetch(4 * number + i);
      radix_4(block + i * 4 * kPoint, kPoint, twiddles + 3 * (4 * number + i));
    }
  } else if (log2_points > 4) {
    for (u32 i = 0; i < 4; ++i) {
      finish_block(block + i * quarter, log2_points - 2, 4 * number + i, twiddles, next);
    }
  }
}

// Point k, bit-reversed, becomes the sum over j of point j times exp(2 pi i j k / n), for n from 4.
inline void transform(float* points, u32 log2_points, const Twiddle* twiddles, Lookahead next) {
  if (log2_points % 2 == 0) return finish_block(points, log2_points, 0, twiddles, next);
  const std::size_t half = kPoint << (log2_points - 1);
  for (float* at = points; at != points + half; at += kPoint) {
    const Complex a = load(at);
    const Complex b = load(at + half);
    store(plus(a, b), at);
    store(minus(a, b), at + half);
  }
  finish_block(points, log2_points - 1, 0, twiddles, next);
  finish_block(points + half, log2_points - 1, 1, twiddles, next);
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
