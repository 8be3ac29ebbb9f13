// Complex Fourier transforms, one in each lane, so that no lane ever meets another.
//
// The transform is the value of a polynomial at the roots of unity, found by reducing it modulo
// ever smaller factors of x^n - 1. That works in place, with the same twiddles throughout a block,
// and leaves bit-reversed order. It goes depth first, so that all but the first stages run in the
// nearest cache. The last stage is left to the caller, a leaf of 16 points at a time.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_FFT) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_FFT
#undef SPINSEEK_CPU_FFT
#else
#define SPINSEEK_CPU_FFT
#endif

#include <bit>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/twiddles.h"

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

inline constexpr u32 kLeafPoints = 16;

// Asks for the next transform's points, one with each butterfly of this one. Memory then works all
// the time, whereas a burst of requests would fill the processor's queue and stall it.
class Lookahead {
 public:
  // The points are in twos, `stride` floats apart. With a stride of 0 it asks for nothing new.
  Lookahead(const float* first, std::size_t stride) : next_(first), stride_(stride) {}

  HWY_INLINE void fetch() {
    prefetch<1>(next_);
    next_ += step_;
    step_ = stride_ - step_;
  }

 private:
  const float* next_;
  std::size_t stride_;
  std::size_t step_ = kPoint;
};

// t, t^2 and t^3 of a radix-4 block, in every lane.
struct BlockTwiddles {
  HWY_INLINE BlockTwiddles(const Twiddle* twiddles, std::size_t block)
      : t1(broadcast(twiddles[3 * block])),
        t2(broadcast(twiddles[3 * block + 1])),
        t3(broadcast(twiddles[3 * block + 2])) {}

  Complex t1;
  Complex t2;
  Complex t3;
};

// A radix-4 butterfly before its last additions.
struct HalfButterfly {
  HWY_INLINE HalfButterfly(Complex x0, Complex x1, Complex x2, Complex x3)
      : even_sum(plus(x0, x2)),
        even_difference(minus(x0, x2)),
        odd_sum(plus(x1, x3)),
        odd_difference(minus(x1, x3)) {}

  HWY_INLINE HalfButterfly(const float* at, std::size_t quarter, const BlockTwiddles& twiddles)
      : HalfButterfly(load_once(at), times(load_once(at + quarter), twiddles.t1),
                      times(load_once(at + 2 * quarter), twiddles.t2),
                      times(load_once(at + 3 * quarter), twiddles.t3)) {}

  HWY_INLINE void finish(float* at, std::size_t quarter) const {
    store(plus(even_sum, odd_sum), at);
    store(minus(even_sum, odd_sum), at + quarter);
    store(plus_i(even_difference, odd_difference), at + 2 * quarter);
    store(minus_i(even_difference, odd_difference), at + 3 * quarter);
  }

  // The outputs go in twos.
  HWY_INLINE void finish_streaming(float* first_two, float* last_two) const {
    stream(plus(even_sum, odd_sum), first_two);
    stream(minus(even_sum, odd_sum), first_two + kPoint);
    stream(plus_i(even_difference, odd_difference), last_two);
    stream(minus_i(even_difference, odd_difference), last_two + kPoint);
  }

  // Gives the larger part of each output that finish() would store.
  HWY_INLINE void larger_parts(Floats* parts) const {
    const auto larger = [](Complex output) HWY_ATTR { return Max(output.re, output.im); };
    parts[0] = larger(plus(even_sum, odd_sum));
    parts[1] = larger(minus(even_sum, odd_sum));
    parts[2] = larger(plus_i(even_difference, odd_difference));
    parts[3] = larger(minus_i(even_difference, odd_difference));
  }

  // The largest magnitude among them, since max(|a + b|, |a - b|) = |a| + |b|.
  HWY_INLINE Floats largest() const {
    return Max(Max(Add(Abs(even_sum.re), Abs(odd_sum.re)), Add(Abs(even_sum.im), Abs(odd_sum.im))),
               Max(Add(Abs(even_difference.re), Abs(odd_difference.im)),
                   Add(Abs(even_difference.im), Abs(odd_difference.re))));
  }

  Complex even_sum;
  Complex even_difference;
  Complex odd_sum;
  Complex odd_difference;
};

// Splits the block of that number, of four times `quarter` floats, into four blocks.
HWY_INLINE void radix_4(float* block, std::size_t quarter, const Twiddle* twiddles,
                        std::size_t number, Lookahead& ahead) {
  BlockTwiddles own(twiddles, number);
  for (float* at = block; at != block + quarter; at += kPoint) {
    ahead.fetch();
    HalfButterfly(at, quarter, own).finish(at, quarter);
  }
}

// The last stage, for the leaf of that number.
HWY_INLINE void finish_leaf(const float* leaf, const Twiddle* twiddles, std::size_t number,
                            float* out, Lookahead& ahead) {
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < 4; ++i) {
    ahead.fetch();
    HalfButterfly(leaf + 4 * i * kPoint, kPoint, {twiddles, 4 * number + i})
        .finish(out + 4 * i * kPoint, kPoint);
  }
}

// Splits the block of that number among those of its size, a power of four, down to its leaves.
template <class LastStage>
HWY_INLINE void split_block(float* block, u32 log2_points, std::size_t number,
                            const Twiddle* twiddles, Lookahead& ahead, LastStage& last_stage) {
  constexpr std::size_t kLeaf = kLeafPoints * kPoint;
  if (log2_points == 4) {
    radix_4(block, kLeaf / 4, twiddles, number, ahead);
    return last_stage(block, number, ahead);
  }
  // Four leaves at a time, after each larger block that begins with them.
  const u32 levels = log2_points - 6;
  const std::size_t first = number << levels;
  for (std::size_t i = 0; i < std::size_t{1} << levels; ++i, block += 4 * kLeaf) {
    for (u32 up = std::countr_zero(i | 1U << levels) & ~1U; up > 0; up -= 2) {
      radix_4(block, kLeaf << up, twiddles, (first + i) >> up, ahead);
    }
    radix_4(block, kLeaf, twiddles, first + i, ahead);
    const std::size_t leaf = 4 * (first + i);
    for (u32 j = 0; j < 4; ++j) radix_4(block + j * kLeaf, kLeaf / 4, twiddles, leaf + j, ahead);
    for (u32 j = 0; j < 4; ++j) last_stage(block + j * kLeaf, leaf + j, ahead);
  }
}

// The first stage has no twiddles. It leaves this many blocks, whose size is a power of four.
constexpr u32 log2_first_radix(u32 log2_points) { return 2 - log2_points % 2; }

// All of transform() but its first stage.
template <class LastStage>
HWY_NOINLINE void later_stages(float* points, u32 log2_points, const Twiddle* twiddles,
                               const Lookahead& next, LastStage& last_stage) {
  Lookahead ahead = next;
  const u32 log2_block = log2_points - log2_first_radix(log2_points);
  for (u32 i = 0; i < 1U << log2_first_radix(log2_points); ++i) {
    split_block(points + i * (kPoint << log2_block), log2_block, i, twiddles, ahead, last_stage);
  }
}

// If last_stage(leaf, number, ahead) calls finish_leaf, then point k, bit-reversed, becomes the sum
// over j of point j times exp(2 pi i j k / n), for n from 32.
template <class LastStage>
void transform(float* points, u32 log2_points, const Twiddle* twiddles, const Lookahead& next,
               LastStage& last_stage) {
  const std::size_t block = kPoint << (log2_points - log2_first_radix(log2_points));
  if (log2_points % 2 == 1) {
    for (float* at = points; at != points + block; at += kPoint) {
      Complex a = load(at);
      Complex b = load(at + block);
      store(plus(a, b), at);
      store(minus(a, b), at + block);
    }
  } else {
    for (float* at = points; at != points + block; at += kPoint) {
      HalfButterfly(load(at), load(at + block), load(at + 2 * block), load(at + 3 * block))
          .finish(at, block);
    }
  }
  later_stages(points, log2_points, twiddles, next, last_stage);
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
