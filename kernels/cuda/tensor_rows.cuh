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

// The last two steps of a 128-point transform. They also turn output k by `shift` k / kColumns,
// which costs nothing.
struct Ending {
  Planar twiddle[2];
  Matrix second;

  SS_DEVICE Ending(u32 lane, u32 shift) {
    const u32 g = lane / 4;
    const u32 t = lane % 4;
    const auto two = [&](u32 row) {
      return planar(root(row * (shift + 256 * t), kLog2Columns),
                    root(row * (shift + 256 * t + 128), kLog2Columns));
    };
    twiddle[0] = two(2 * g);
    twiddle[1] = two(2 * g + 1);
    second = matrix(two(16 * g));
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

  // The inputs are interleaved numbers, in the order of input_place. Biased ones have kByteBias
  // added, which is taken off in an order that keeps every sum exact.
  template <bool kBiased>
  SS_DEVICE void run(uint4 in, const Ending& ending, Planar (&out)[2]) const {
    const __half2 v[4] = {halves(in.x), halves(in.y), halves(in.z), halves(in.w)};
    const auto sum = [](__half2 a, __half2 b) {
      return __hadd2(kBiased ? __hsub2(a, __float2half2_rn(2 * kByteBias)) : a, b);
    };
    out[0] = multiply(first_[0], sum(v[0], v[2]), sum(v[1], v[3])) * ending.twiddle[0];
    out[1] = multiply(first_[1], __hsub2(v[0], v[2]), __hsub2(v[1], v[3])) * ending.twiddle[1];
    out[0] = multiply(ending.second, out[0].re, out[0].im);
    out[1] = multiply(ending.second, out[1].re, out[1].im);
  }

 private:
  Matrix first_[2];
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

// A thread's places in the exchange. Each is one of two numbers, or its neighbour, plus a constant,
// so that they take two registers in all.
class Exchange {
 public:
  SS_DEVICE Exchange(uint4* memory, u32 warp, u32 lane)
      : memory_(reinterpret_cast<char*>(memory)),
        written_(settled(exchanged(output_place(lane, 0, 0), 2 * warp) * kQuad)),
        read_(settled(exchanged(8 * warp, lane) * kQuad)) {}

  // For lane 2 warp + `reader` of the transform at output_place(lane, i % 2, i / 2).
  SS_DEVICE uint4& output(u32 i, u32 reader) const { return at(written_ ^ (reader * kQuad), i); }
  // Of transform 8 warp + i.
  SS_DEVICE uint4 input(u32 i) const { return at(read_ ^ (i / 4 * kQuad), i); }

 private:
  static constexpr u32 kQuad = sizeof(uint4);

  SS_DEVICE uint4& at(u32 first, u32 transform) const {
    return reinterpret_cast<uint4*>(memory_ + first)[32 * transform];
  }

  char* memory_;
  u32 written_;
  u32 read_;
};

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

// A line of a launch.
template <bool kBytes>
struct Line {
  u32 which;
  u32 row;  // its first, in the template

  SS_DEVICE Line(const Launch& launch, u32 number) {
    const Tile tile = find_tile(launch, number / kTileLines<kBytes>);
    which = tile.which;
    row = tile.first_row + first_row_of(number % kTileLines<kBytes>);
  }
};

// A lane's outputs of one later transform, of which some passed the gate.
struct Hit {
  Planar out[2];
  u32 line;
  u32 in_line;  // its row there
  u32 thread;
  u32 transform;  // among its warp's
};
static_assert(sizeof(Hit) == kHitBytes);

// Sieving waits on memory several times over, and the whole block would wait with it. So a warp
// only notes its hits, and sieves them a lane each when it has no more room, or no more rows.
template <bool kBytes>
class HitQueue {
 public:
  SS_DEVICE HitQueue(Hit* all, Launch launch) : all_(all), launch_(launch) {}

  SS_DEVICE bool nearly_full() const { return count_ > kWarpHits - 32; }

  SS_DEVICE void add(bool is_hit, const Hit& hit) {
    const u32 lanes = __ballot_sync(kAllLanes, is_hit);
    if (is_hit) own(hit.thread)[count_ + __popc(lanes & ((1U << hit.thread % 32) - 1))] = hit;
    count_ += __popc(lanes);
  }

  SS_DEVICE void empty(u32 thread, const ScreenSettings* job, const i32* loads, Tally* tally) {
    __syncwarp();
    for (u32 i = thread % 32; i < count_; i += 32) {
      sieve_hit(own(thread)[i], job, loads, tally);
    }
    count_ = 0;
    __syncwarp();
  }

 private:
  SS_DEVICE Hit* own(u32 thread) const {
    return all_ + (blockIdx.x * kRowThreads + thread) / 32 * kWarpHits;
  }

  SS_DEVICE void sieve_hit(Hit hit, const ScreenSettings* job, const i32* loads,
                           Tally* tally) const {
    const Line<kBytes> line(launch_, hit.line);
    const u32 row = line.row + hit.in_line;
    const Scale scale(job, loads[line.which]);
    const __half gate = __low2half(scale.gate(job));
    const u32 log2_ranks = job->log2_cells - kLog2Columns;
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
      const u32 k = hit.thread / 32 * 8 + hit.transform +
                    128 * output_place(hit.thread % 32, i / 4, i / 2 % 2);
      const u32 rank = row / 32 * 64 + (i % 2 == 0 ? 32 + row % 32 : 31 - row % 32);
      if (rank >> log2_ranks >= launch_.f1_count) continue;
      const u32 cell = (rank & ((1U << log2_ranks) - 1)) + (k << log2_ranks);
      sieve(job, tally, line.which, rank >> log2_ranks, cell,
            __half2float(value(i)) * scale.sigma_per_unit, scale.margin);
    }
  }

  Hit* all_;
  Launch launch_;
  u32 count_ = 0;
};

// The block's next line that has a row, or a negative number. It takes the last first: those are
// the likeliest to be in the cache.
template <bool kBytes>
SS_DEVICE i32 next_line(const Launch& launch, i32 line) {
  do {
    line -= static_cast<i32>(gridDim.x);
  } while (line >= 0 && Line<kBytes>(launch, line).row >= launch.template_rows);
  return line;
}

template <bool kBytes>
SS_DEVICE void rows(const ScreenSettings* __restrict__ job, const uint4* __restrict__ middle,
                    const i32* __restrict__ loads, Launch launch, Hit* hits, Tally* tally) {
  extern __shared__ uint4 shared[];
  constexpr u32 kLineRows = kBytes ? 2 : 1;
  const u32 lane = threadIdx.x % 32;
  const u32 warp = threadIdx.x / 32;
  i32 coming =
      next_line<kBytes>(launch, launch.tiles * kTileLines<kBytes> + gridDim.x - 1 - blockIdx.x);
  if (coming < 0) return;

  uint4 words[8];
  const auto fetch = [&](u32 set) {
    words[set] =
        __ldcs(middle + quad_address(coming, 256 * warp + lane) + quad_address(0, 32 * set));
  };
#pragma unroll
  for (u32 set = 0; set < 8; ++set) fetch(set);

  const Fft128 fft(lane);
  // The turn between the stages is by low column * k. A warp's columns for its two readers are 8
  // apart, so they can share these.
  const Ending plain(lane, 0);
  const Ending shifted(lane, input_place(1, 0));
  Planar between[4][2];
#pragma unroll
  for (u32 i = 0; i < 8; ++i) {
    const u32 low_column = input_place(2 * warp, i / 2);
    between[i / 2][i % 2] =
        settled(planar(root(low_column * output_place(lane, i % 2, 0), kLog2Columns),
                       root(low_column * output_place(lane, i % 2, 1), kLog2Columns)));
  }

  const Exchange exchange(shared, warp, lane);
  HitQueue<kBytes> queue(hits, launch);
  u32 line = ~0U;
  __half2 gate{};
  while (coming >= 0) {
    const u32 which = Line<kBytes>(launch, coming).which;
    if (line == ~0U || which != Line<kBytes>(launch, line).which) {
      gate = Scale(job, loads[which]).gate(job);
    }
    line = coming;
    coming = next_line<kBytes>(launch, coming);
#pragma unroll
    for (u32 row = 0; row < kLineRows; ++row) {
#pragma unroll
      for (u32 reader = 0; reader < 2; ++reader) {
        Planar out[4][2];
#pragma unroll
        for (u32 value = 0; value < 4; ++value) {
          const u32 set = 4 * reader + value;
          fft.run<kBytes>(kBytes ? row_of_bytes(words[set], row) : words[set],
                          reader == 0 ? plain : shifted, out[value]);
          if (row == kLineRows - 1 && coming >= 0) fetch(set);
          out[value][0] = out[value][0] * between[value][0];
          out[value][1] = out[value][1] * between[value][1];
        }
        if (reader == 0) __syncthreads();  // the last row's readers are done
#pragma unroll
        for (u32 i = 0; i < 4; ++i) {
          exchange.output(i, reader) = {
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
          fft.run<false>(exchange.input(i), plain, out);
          watch.see(out);
        }
        reached |= watch.reached() ? 1U << two : 0;
      }
      if (!__any_sync(kAllLanes, reached != 0)) continue;

        // The rare path repeats those transforms.
#pragma unroll 1
      for (u32 i = 0; i < 8; ++i) {
        if (!__any_sync(kAllLanes, (reached >> (i / 2) & 1) != 0)) continue;
        Hit hit{{}, line, row, settled(threadIdx.x), i};
        fft.run<false>(exchange.input(i), plain, hit.out);
        GateWatch watch(gate);
        watch.see(hit.out);
        queue.add(watch.reached(), hit);
        if (queue.nearly_full()) queue.empty(hit.thread, job, loads, tally);
      }
    }
  }
  queue.empty(settled(threadIdx.x), job, loads, tally);
}

}  // namespace spinseek::tensor
