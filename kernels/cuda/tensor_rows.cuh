// Pass 2 on tensor cores: each row's 16,384 points as 128 by 128, with one exchange through shared
// memory. A warp does a 128-point transform in four registers, as 2 by 8 by 8; a matrix product
// transposes its fragments for free.
//
// A block stays on its multiprocessor and takes lines in turn, so that the twiddles stay in
// registers. Each of its 16 warps owns eight of a row's transforms before the exchange, and eight
// after. Nothing is stored but the few values that pass a gate.
#pragma once

#include "kernels/cuda/tensor_core.cuh"
#include "kernels/gpu/device/sieve.cl"

namespace spinseek::tensor {

SS_DEVICE float2 root(u32 power, u32 log2_order) { return unit_phasor(power << (32 - log2_order)); }

// Number `half` of the lane's Planar number `parity`, among a 128-point transform's outputs.
SS_DEVICE u32 output_place(u32 lane, u32 parity, u32 half) { return 4 * lane + 2 * half + parity; }

class Fft128 {
 public:
  // Two transforms in a row then keep a full-scale input within the range of a half.
  static constexpr float kGain = 0.125F;

  SS_DEVICE explicit Fft128(u32 lane) {
    const u32 g = lane / 4;
    const u32 t = lane % 4;
#pragma unroll
    for (u32 parity = 0; parity < 2; ++parity) {
      const u32 y = 2 * g + parity;
      first_[parity] = matrix(root(y * t, 4) * kGain, root(y * (t + 4), 4) * kGain);
      twiddle_[parity] = planar(root(y * 2 * t, 7), root(y * (2 * t + 1), 7));
    }
    second_ = matrix(planar(root(g * 2 * t, 3), root(g * (2 * t + 1), 3)));
  }

  // The inputs are interleaved numbers, in the order of input_place. Biased ones have kByteBias
  // added, which is taken off in an order that keeps every sum exact.
  template <bool kBiased>
  SS_DEVICE void run(uint4 in, Planar (&out)[2]) const {
    const __half2 v[4] = {halves(in.x), halves(in.y), halves(in.z), halves(in.w)};
    const auto sum = [](__half2 a, __half2 b) {
      return __hadd2(kBiased ? __hsub2(a, __float2half2_rn(2 * kByteBias)) : a, b);
    };
    out[0] = multiply(first_[0], sum(v[0], v[2]), sum(v[1], v[3])) * twiddle_[0];
    out[1] = multiply(first_[1], __hsub2(v[0], v[2]), __hsub2(v[1], v[3])) * twiddle_[1];
    out[0] = multiply(second_, out[0].re, out[0].im);
    out[1] = multiply(second_, out[1].re, out[1].im);
  }

 private:
  Matrix first_[2];
  Planar twiddle_[2];
  Matrix second_;
};

// One of the two rows in words of bytes, as biased halves.
SS_DEVICE uint4 row_of_bytes(uint4 words, u32 row) {
  const u32 pick = row == 0 ? 0x4240 : 0x4341;
  return {__byte_perm(words.x, 0x64, pick), __byte_perm(words.y, 0x64, pick),
          __byte_perm(words.z, 0x64, pick), __byte_perm(words.w, 0x64, pick)};
}

// Where a lane of a later transform finds its four inputs.
SS_DEVICE u32 exchanged(u32 transform, u32 lane) {
  return 32 * transform + (lane ^ (transform / 4 % 8));
}

// Collects whether any part of some numbers reaches the gate in size.
class GateWatch {
 public:
  SS_DEVICE explicit GateWatch(__half2 gate) : gate_(gate) {}

  SS_DEVICE void see(const Planar (&values)[2]) {
    see(values[0].re);
    see(values[0].im);
    see(values[1].re);
    see(values[1].im);
  }

  // The maximum leaves the half-precision pipe free, but sm_75 has none.
#if __CUDA_ARCH__ >= 800
  SS_DEVICE void see(__half2 part) { state_ = bits(__hmax2(halves(state_), __habs2(part))); }
  SS_DEVICE bool reached() const { return __hge2_mask(halves(state_), gate_) != 0; }
#else
  SS_DEVICE void see(__half2 part) { state_ |= __hge2_mask(__habs2(part), gate_); }
  SS_DEVICE bool reached() const { return state_ != 0; }
#endif

 private:
  __half2 gate_;
  u32 state_ = 0;
};

// How a template's values are judged.
struct Scale {
  float sigma_per_unit;
  float margin;

  SS_DEVICE Scale(const ScreenSettings* job, i32 load_bits) {
    const float load = __int_as_float(load_bits);
    sigma_per_unit = load * (1 / (kFullScale * Fft128::kGain * Fft128::kGain));
    margin = template_margin(job, load);
  }

  SS_DEVICE __half2 gate(const ScreenSettings* job) const {
    return __half2half2(
        __float2half_rd(__fdividef(sieve_gate(job, margin), sigma_per_unit) * 0.9999F));
  }
};

// A lane's outputs of one later transform, of which some passed the gate.
struct Hit {
  Planar out[2];
  u32 which;
  u32 row;
  u32 transform;
  u32 lane;
};
static_assert(sizeof(Hit) == kHitBytes);

// Sieving waits on memory several times over, and the whole block would wait with it. So a warp
// only notes its hits, and sieves them a lane each when it has no more room, or no more rows.
class HitQueue {
 public:
  SS_DEVICE explicit HitQueue(Hit* all) : all_(all) {}

  SS_DEVICE bool nearly_full() const { return count_ > kWarpHits - 32; }

  SS_DEVICE void add(bool is_hit, const Hit& hit) {
    const u32 lanes = __ballot_sync(kAllLanes, is_hit);
    if (is_hit) own()[count_ + __popc(lanes & ((1U << hit.lane) - 1))] = hit;
    count_ += __popc(lanes);
  }

  SS_DEVICE void empty(const ScreenSettings* job, const i32* loads, Tally* tally) {
    __syncwarp();
    for (u32 i = threadIdx.x % 32; i < count_; i += 32) sieve_hit(own()[i], job, loads, tally);
    count_ = 0;
    __syncwarp();
  }

 private:
  SS_DEVICE Hit* own() const {
    return all_ + (blockIdx.x * kRowThreads + threadIdx.x) / 32 * kWarpHits;
  }

  static SS_DEVICE void sieve_hit(Hit hit, const ScreenSettings* job, const i32* loads,
                                  Tally* tally) {
    const Scale scale(job, loads[hit.which]);
    const __half gate = __low2half(scale.gate(job));
    const u32 log2_trial_rows = job->log2_cells - 1 - kLog2Columns;
    const auto value = [&](u32 i) {
      const Planar two = i / 4 == 0 ? hit.out[0] : hit.out[1];
      const __half2 part = i % 2 == 0 ? two.re : two.im;
      return i / 2 % 2 == 0 ? __low2half(part) : __high2half(part);
    };
    u32 passed = 0;
#pragma unroll
    for (u32 i = 0; i < 8; ++i) passed |= __hlt(__habs(value(i)), gate) ? 0 : 1U << i;
    for (; passed != 0; passed &= passed - 1) {
      const u32 i = __ffs(static_cast<int>(passed)) - 1;
      const u32 k = hit.transform + 128 * output_place(hit.lane, i / 4, i / 2 % 2);
      const u32 m = (hit.row & ((1U << log2_trial_rows) - 1)) + (k << log2_trial_rows);
      sieve(job, tally, hit.which, hit.row >> log2_trial_rows, 2 * m + i % 2,
            __half2float(value(i)) * scale.sigma_per_unit, scale.margin);
    }
  }

  Hit* all_;
  u32 count_ = 0;
};

// Walks a block's share of a launch's lines, last first: those are the likeliest to be in the
// cache.
template <bool kBytes>
class LineWalk {
 public:
  SS_DEVICE LineWalk(u32 template_rows, u32 first_tile, u32 tiles)
      : template_rows_(template_rows),
        first_tile_(first_tile),
        line_(static_cast<i32>(tiles * kTileLines<kBytes> - 1 - blockIdx.x)) {
    skip_absent();
  }

  SS_DEVICE bool more() const { return line_ >= 0; }
  SS_DEVICE u32 line() const { return line_; }
  SS_DEVICE u32 which() const { return which_; }
  SS_DEVICE u32 row() const { return row_; }
  SS_DEVICE void advance() {
    line_ -= static_cast<i32>(gridDim.x);
    skip_absent();
  }

 private:
  SS_DEVICE void skip_absent() {
    for (; line_ >= 0; line_ -= static_cast<i32>(gridDim.x)) {
      const Tile tile = find_tile(first_tile_ + line() / kTileLines<kBytes>, template_rows_);
      which_ = tile.which;
      row_ = tile.first_row + first_row_of(line() % kTileLines<kBytes>);
      if (row_ < template_rows_) return;
    }
  }

  u32 template_rows_;
  u32 first_tile_;
  i32 line_;
  u32 which_ = 0;
  u32 row_ = 0;
};

template <bool kBytes>
__global__ __launch_bounds__(kRowThreads, 1) void rows(const ScreenSettings* __restrict__ job,
                                                       const uint4* __restrict__ middle,
                                                       const i32* __restrict__ loads,
                                                       u32 template_rows, u32 first_tile, u32 tiles,
                                                       Hit* hits, Tally* tally) {
  extern __shared__ uint4 exchange[];
  constexpr u32 kLineRows = kBytes ? 2 : 1;
  const u32 lane = threadIdx.x % 32;
  const u32 warp = threadIdx.x / 32;
  LineWalk<kBytes> walk(template_rows, first_tile, tiles);
  if (!walk.more()) return;

  uint4 words[8];
  const auto fetch = [&](u32 set) {
    words[set] =
        __ldcs(middle + quad_address(walk.line(), 256 * warp + lane) + quad_address(0, 32 * set));
  };
#pragma unroll
  for (u32 set = 0; set < 8; ++set) fetch(set);

  const Fft128 fft(lane);
  Planar between[8][2];
#pragma unroll
  for (u32 i = 0; i < 16; ++i) {
    const u32 low_column = input_place(2 * warp + i / 8, i / 2 % 4);
    between[i / 2][i % 2] = planar(root(low_column * output_place(lane, i % 2, 0), kLog2Columns),
                                   root(low_column * output_place(lane, i % 2, 1), kLog2Columns));
  }

  HitQueue queue(hits);
  u32 which = ~0U;
  __half2 gate{};
  while (walk.more()) {
    if (which != walk.which()) {
      which = walk.which();
      gate = Scale(job, loads[which]).gate(job);
    }
    const u32 first_row = walk.row();
    walk.advance();
#pragma unroll
    for (u32 row = 0; row < kLineRows; ++row) {
#pragma unroll
      for (u32 reader = 0; reader < 2; ++reader) {
        Planar out[4][2];
#pragma unroll
        for (u32 value = 0; value < 4; ++value) {
          const u32 set = 4 * reader + value;
          fft.run<kBytes>(kBytes ? row_of_bytes(words[set], row) : words[set], out[value]);
          if (row == kLineRows - 1 && walk.more()) fetch(set);
          out[value][0] = out[value][0] * between[set][0];
          out[value][1] = out[value][1] * between[set][1];
        }
        if (reader == 0) __syncthreads();  // the last row's readers are done
#pragma unroll
        for (u32 i = 0; i < 4; ++i) {
          exchange[exchanged(output_place(lane, i % 2, i / 2), 2 * warp + reader)] = {
              interleaved(out[0][i % 2], i / 2), interleaved(out[1][i % 2], i / 2),
              interleaved(out[2][i % 2], i / 2), interleaved(out[3][i % 2], i / 2)};
        }
      }
      __syncthreads();

      // A bit for each two transforms.
      u32 reached = 0;
#pragma unroll
      for (u32 two = 0; two < 4; ++two) {
        GateWatch watch(gate);
#pragma unroll
        for (u32 i = 2 * two; i < 2 * two + 2; ++i) {
          Planar out[2];
          fft.run<false>(exchange[exchanged(8 * warp + i, lane)], out);
          watch.see(out);
        }
        reached |= watch.reached() ? 1U << two : 0;
      }
      if (!__any_sync(kAllLanes, reached != 0) || first_row + row >= template_rows) continue;

        // The rare path repeats those transforms.
#pragma unroll 1
      for (u32 i = 0; i < 8; ++i) {
        if (!__any_sync(kAllLanes, (reached >> (i / 2) & 1) != 0)) continue;
        Hit hit{{}, which, first_row + row, 8 * warp + i, lane};
        fft.run<false>(exchange[exchanged(hit.transform, lane)], hit.out);
        GateWatch watch(gate);
        watch.see(hit.out);
        queue.add(watch.reached(), hit);
        if (queue.nearly_full()) queue.empty(job, loads, tally);
      }
    }
  }
  queue.empty(job, loads, tally);
}

}  // namespace spinseek::tensor
