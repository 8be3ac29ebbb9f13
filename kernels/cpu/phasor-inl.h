// A group of slices with a lane for each, and what one pair adds to each lane.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_PHASOR) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_PHASOR
#undef SPINSEEK_CPU_PHASOR
#else
#define SPINSEEK_CPU_PHASOR
#endif

#include <algorithm>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/slice_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// What each lane computes in one group of a run. Spare lanes repeat the last slice.
struct LaneSlices {
  LaneSlices(SliceRun run, u32 group, u32 log2_slices)
      : count(std::min<u32>(kLanes, run.count - group * kLanes)) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const u64 number = run.first + group * kLanes + std::min(lane, count - 1);
      f1_index[lane] = static_cast<u32>(number >> log2_slices);
      slice[lane] = static_cast<u32>(number & ((1U << log2_slices) - 1));
    }
  }

  u32 count;
  u32 f1_index[kLanes];
  u32 slice[kLanes];
};

// weight exp(2 pi i phase), by minimax polynomials over half a turn, good to 8e-7. It has two
// steps, each for a loop of its own: as one chain they are too long for a processor to overlap.
struct Phasor {
  HWY_INLINE Phasor() {}  // one that GCC made would not be for this instruction set
  HWY_INLINE Phasor(Floats size, Words phase) {
    const Words sign = And(Add(phase, Set(kWords, SS_QUARTER_TURN)), Set(kWords, SS_HALF_TURN));
    weight = Xor(size, BitCast(kFloats, sign));
    x = Mul(ConvertTo(kFloats, BitCast(kSigned, Add(phase, phase))), Set(kFloats, 0x1p-32F));
    squared = Mul(x, x);
  }

  HWY_INLINE Complex added_to(Complex sum) const {
    Floats cosine = MulAdd(squared, Set(kFloats, 0.219696798F), Set(kFloats, -1.33188016F));
    cosine = MulAdd(squared, cosine, Set(kFloats, 4.05841191F));
    cosine = MulAdd(squared, cosine, Set(kFloats, -4.93479286F));
    cosine = MulAdd(squared, cosine, Set(kFloats, 0.999999953F));
    Floats sine = MulAdd(squared, Set(kFloats, -0.554636144F), Set(kFloats, 2.54189901F));
    sine = MulAdd(squared, sine, Set(kFloats, -5.16714279F));
    sine = MulAdd(squared, sine, Set(kFloats, 3.14158202F));
    return {MulAdd(weight, cosine, sum.re), MulAdd(Mul(weight, x), sine, sum.im)};
  }

  Floats weight;  // negated for the other half turn
  Floats x;       // in half turns
  Floats squared;
};

HWY_INLINE Complex add_squares(Complex squares, Complex value) {
  return {MulAdd(value.re, value.re, squares.re), MulAdd(value.im, value.im, squares.im)};
}

HWY_INLINE float largest_lane(Complex squares) {
  return GetLane(MaxOfLanes(kFloats, Add(squares.re, squares.im)));
}

// Adds each of pairs[0] to pairs[count - 1] to point_of(i). Returns the sum of the squares of the
// results, in the lane where that is largest.
template <class Pairs, class PointOf>
HWY_INLINE float add_pairs(const Pairs& pairs, std::size_t count, const LaneSlices& lanes,
                           PointOf point_of) {
  constexpr std::size_t kAtOnce = 32;
  Phasor phasors[kAtOnce];
  Complex squares = zero();
  for (std::size_t first = 0; first < count; first += kAtOnce) {
    const std::size_t some = std::min(kAtOnce, count - first);
    const Words f1_index = LoadU(kWords, lanes.f1_index);
    const Words slice = LoadU(kWords, lanes.slice);
    for (std::size_t i = 0; i < some; ++i) {
      const FoldedPair& pair = pairs[first + i];
      const Words phase =
          Add(Add(Set(kWords, pair.phase), Mul(Set(kWords, pair.f1_phase), f1_index)),
              Mul(Set(kWords, pair.per_cell), slice));
      phasors[i] = Phasor(Set(kFloats, pair.weight), phase);
    }
    for (std::size_t i = 0; i < some; ++i) {
      float* const point = point_of(first + i);
      Complex sum = phasors[i].added_to(load(point));
      store(sum, point);
      squares = add_squares(squares, sum);
    }
  }
  return largest_lane(squares);
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
