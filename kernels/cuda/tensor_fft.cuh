// A warp's 128-point transform in four registers, as 2 by 8 by 8. A matrix product transposes its
// fragments for free. Arithmetic on halves is what limits it, so the caller does the first step,
// and the later ones do some of the caller's work.
#pragma once

#include "kernels/cuda/tensor_core.cuh"

namespace spinseek::tensor {

SS_DEVICE float2 root(u32 power, u32 log2_order) { return unit_phasor(power << (32 - log2_order)); }

// A lane's part of a transform, as interleaved numbers.
struct Four {
  __half2 at[4];
};

// A quad moves in one instruction.
SS_DEVICE uint4 quad_of(Four four) {
  return {bits(four.at[0]), bits(four.at[1]), bits(four.at[2]), bits(four.at[3])};
}
SS_DEVICE Four four_of(uint4 quad) {
  return {{halves(quad.x), halves(quad.y), halves(quad.z), halves(quad.w)}};
}

// Returns the place in the transform of a lane's output i.
SS_DEVICE u32 output_place(u32 lane, u32 i) {
  return lane / 4 * 2 + i % 2 + 16 * (lane % 4) + 64 * (i / 2);
}

// The last two steps. They also turn output k by `shift` k / kColumns, which costs nothing.
struct Ending {
  Planar twiddle[2];
  Planar second[2];  // right operands; a column makes a real or an imaginary part

  SS_DEVICE Ending(u32 lane, u32 shift) {
    const u32 g = lane / 4;
    const u32 place = shift + 256 * (lane % 4);
    const auto two = [&](u32 row, u32 extra) {
      return planar(root(row * place + extra, kLog2Columns),
                    root(row * (place + 128) + extra, kLog2Columns));
    };
#pragma unroll
    for (u32 i = 0; i < 2; ++i) {
      twiddle[i] = settled(two(2 * g + i, 0));
      second[i] = settled(two(0U - 64 * i - g / 2 * 16, g % 2 * (kColumns / 4)));
    }
  }

  // With no turn, two of its registers follow from two others.
  SS_DEVICE explicit Ending(u32 lane) : Ending(lane, 0) {
    second[1] = {halves(bits(second[0].re) ^ 0x80000000U),
                 halves(bits(second[0].im) ^ 0x80000000U)};
  }
};

// It also turns all outputs by 1/16. Two in a row make up the eighth that pass 1 leaves out.
class Fft128 {
 public:
  // Two transforms in a row then keep a full-scale input within the range of a half.
  static constexpr float kGain = 0.125F;

  SS_DEVICE explicit Fft128(u32 lane) {
#pragma unroll
    for (u32 parity = 0; parity < 2; ++parity) {
      const u32 y = lane / 4 * 2 + parity;
      const u32 t = lane % 4;
      first_[parity] =
          settled(matrix(root(y * t + 1, 4) * kGain, root(y * (t + 4) + 1, 4) * kGain));
    }
  }

  // With the lane's inputs v in the order of input_place, `folded` holds v0 + v2, v1 + v3, v0 - v2
  // and v1 - v3.
  SS_DEVICE Four run(Four folded, const Ending& ending) const {
    const Planar even = multiply(first_[0], folded.at[0], folded.at[1]) * ending.twiddle[0];
    const Planar odd = multiply(first_[1], folded.at[2], folded.at[3]) * ending.twiddle[1];
    const Matrix rows{even.re, odd.re, even.im, odd.im};
    const auto [a, b] = multiply(rows, ending.second[0].re, ending.second[0].im);
    const auto [c, d] = multiply(rows, ending.second[1].re, ending.second[1].im);
    return {{a, b, c, d}};
  }

 private:
  Matrix first_[2];
};

SS_DEVICE Four folded_halves(uint4 words) {
  const auto [a, b, c, d] = four_of(words).at;
  return {{__hadd2(a, c), __hadd2(b, d), __hsub2(a, c), __hsub2(b, d)}};
}

// Does the first step for one of the two rows that the words hold as bytes. Read as the half 1024 +
// byte, each number has a bias of 1151.5. Flipping its byte and its sign leaves the same number
// with the opposite bias. The lowest byte of `high` is 0x64, the upper byte of such a half.
SS_DEVICE Four folded_bytes(uint4 words, u32 row, u32 high) {
  const auto biased = [&](u32 word) { return __byte_perm(word, high, 0x4240 + 0x101 * row); };
  const auto sum = [&](u32 a, u32 b) {
    return __hadd2(halves(biased(a)), halves(biased(b) ^ 0x80ff80ffU));
  };
  const auto difference = [&](u32 a, u32 b) {
    return __hsub2(halves(biased(a)), halves(biased(b)));
  };
  return {{sum(words.x, words.z), sum(words.y, words.w), difference(words.x, words.z),
           difference(words.y, words.w)}};
}

// The first step of the later transforms, on the outputs of two earlier ones whose low columns are
// 64 apart. Both had the same Ending, so the second still lacks a turn by k / 256.
class Folder {
 public:
  SS_DEVICE explicit Folder(u32 lane) {
#pragma unroll
    for (u32 i = 0; i < 2; ++i) {
      const float2 turn = root(output_place(lane, i), 8);
      by_re_[i] = settled(__floats2half2_rn(turn.x, turn.y));
      by_im_[i] = settled(__floats2half2_rn(-turn.y, turn.x));
    }
  }

  // Folds the two transforms' outputs number i. The last two are a quarter turn on from the first.
  SS_DEVICE void fold(u32 i, __half2 a, __half2 b, __half2& sum, __half2& difference) const {
    const __half2 re = __low2half2(b);
    const __half2 im = __high2half2(b);
    sum = i < 2 ? __hfma2(re, by_re_[i % 2], __hfma2(im, by_im_[i % 2], a))
                : __hfma2(re, by_im_[i % 2], __hfma2(__hneg2(im), by_re_[i % 2], a));
    difference = __hfma2(a, __float2half2_rn(2), __hneg2(sum));
  }

 private:
  __half2 by_re_[2];
  __half2 by_im_[2];
};

}  // namespace spinseek::tensor
