// Pass 2 on tensor cores: each row's 16,384 points as 128 by 128, with one exchange through shared
// memory.
//
// A block stays on its multiprocessor and takes lines in turn, so that the twiddles stay in
// registers. Each of its 16 warps owns eight of a row's transforms before the exchange, and eight
// after. Nothing is stored but the few values that pass a gate.
#pragma once

#include "kernels/cuda/tensor_fft.cuh"
#include "kernels/gpu/device/sieve.cl"

namespace spinseek::tensor {

// Number i of the later transforms that a warp owns. They share the bits that `exchanged` mixes in.
SS_DEVICE u32 later_transform(u32 warp, u32 i) {
  return i % 2 + i / 2 * 4 + warp % 2 * 2 + warp / 2 * 16;
}

// Where a lane of a later transform finds its four inputs.
SS_DEVICE u32 exchanged(u32 transform, u32 lane) {
  return 32 * transform + (lane ^ (transform / 16 % 4 * 2 + transform / 2 % 2));
}

// A thread's places in the exchange. Each is one of two numbers plus a constant, so that they take
// two registers in all.
class Exchange {
 public:
  SS_DEVICE Exchange(uint4* memory, u32 warp, u32 lane)
      : memory_(reinterpret_cast<char*>(memory)),
        written_(settled(exchanged(output_place(lane, 0), warp) * kQuad)),
        read_(settled(exchanged(later_transform(warp, 0), lane) * kQuad)) {}

  // For lane warp + 16 `reader` of the transform at output_place(lane, i).
  SS_DEVICE uint4& output(u32 i, u32 reader) const {
    return at(written_, 32 * output_place(0, i) + 16 * reader);
  }
  // Reads the lane's four inputs of later_transform(warp, i).
  SS_DEVICE Four input(u32 i) const { return four_of(at(read_, 32 * later_transform(0, i))); }

 private:
  static constexpr u32 kQuad = sizeof(uint4);

  SS_DEVICE uint4& at(u32 first, u32 quad) const {
    return reinterpret_cast<uint4*>(memory_ + first)[quad];
  }

  char* memory_;
  u32 written_;
  u32 read_;
};

// Collects whether any part of some numbers reaches a gate in size.
class GateWatch {
 public:
  // The maximum leaves the half-precision pipe free, but sm_75 has none.
#if __CUDA_ARCH__ >= 800
  SS_DEVICE void see(__half2 part, __half2 /*gate*/) {
    state_ = bits(__hmax2(halves(state_), __habs2(part)));
  }
  SS_DEVICE u32 reached(__half2 gate) const { return __hge2_mask(halves(state_), gate); }
#else
  SS_DEVICE void see(__half2 part, __half2 gate) { state_ |= __hge2_mask(__habs2(part), gate); }
  SS_DEVICE u32 reached(__half2 /*gate*/) const { return state_; }
#endif

 private:
  u32 state_ = 0;
};

// A lane's first two outputs lie in one section of the cells, and its last two in another. `gates`
// are those of the two.
class LaneWatch {
 public:
  SS_DEVICE explicit LaneWatch(__half2 gates) : gates_{__low2half2(gates), __high2half2(gates)} {}

  SS_DEVICE void see(Four values) {
#pragma unroll
    for (u32 i = 0; i < 4; ++i) watches_[i / 2].see(values.at[i], gates_[i / 2]);
  }
  SS_DEVICE bool reached() const {
    return (watches_[0].reached(gates_[0]) | watches_[1].reached(gates_[1])) != 0;
  }

 private:
  __half2 gates_[2];
  GateWatch watches_[2];
};

// How a template's values are judged.
struct Scale {
  float sigma_per_unit;
  float margin;

  SS_DEVICE Scale(const ScreenSettings* job, i32 norm_bits) {
    const float l1_norm = __int_as_float(norm_bits);
    sigma_per_unit = l1_norm * (1 / (kFullScale * Fft128::kGain * Fft128::kGain));
    margin = template_margin(job, l1_norm);
  }

  SS_DEVICE __half2 gates(const ScreenSettings* job, u32 lane) const {
    const auto gate = [&](u32 i) {
      const float sigma = job->gates[output_place(lane, i) * SS_SECTIONS / 128] - margin;
      return __float2half_rd(__fdividef(sigma, sigma_per_unit) * 0.9999F);
    };
    return __halves2half2(gate(0), gate(2));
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
  uint4 out;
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

  SS_DEVICE void empty(u32 thread, const ScreenSettings* job, const i32* l1_norms, Tally* tally) {
    __syncwarp();
    for (u32 i = thread % 32; i < count_; i += 32) {
      sieve_hit(own(thread)[i], job, l1_norms, tally);
    }
    count_ = 0;
    __syncwarp();
  }

 private:
  SS_DEVICE Hit* own(u32 thread) const {
    return all_ + (blockIdx.x * kRowThreads + thread) / 32 * kWarpHits;
  }

  SS_DEVICE void sieve_hit(Hit hit, const ScreenSettings* job, const i32* l1_norms,
                           Tally* tally) const {
    const Line<kBytes> line(launch_, hit.line);
    const u32 row = line.row + hit.in_line;
    const Scale scale(job, l1_norms[line.which]);
    const __half2 gates = scale.gates(job, hit.thread % 32);
    const u32 log2_ranks = job->log2_cells - kLog2Columns;
    const auto value = [&](u32 i) {
      const uint4 out = hit.out;
      const __half2 number = halves(i < 4 ? (i < 2 ? out.x : out.y) : (i < 6 ? out.z : out.w));
      return i % 2 == 0 ? __low2half(number) : __high2half(number);
    };
    u32 passed = 0;
#pragma unroll
    for (u32 i = 0; i < 8; ++i) {
      passed |=
          __hlt(__habs(value(i)), i < 4 ? __low2half(gates) : __high2half(gates)) ? 0 : 1U << i;
    }
    for (; passed != 0; passed &= passed - 1) {
      const u32 i = __ffs(static_cast<int>(passed)) - 1;
      const u32 k = later_transform(hit.thread / 32, hit.transform) +
                    128 * output_place(hit.thread % 32, i / 2);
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
                    const i32* __restrict__ l1_norms, Launch launch, Hit* hits, Tally* tally) {
  extern __shared__ uint4 shared[];
  constexpr u32 kLineRows = kBytes ? 2 : 1;
  const u32 lane = threadIdx.x % 32;
  const u32 warp = threadIdx.x / 32;
  i32 line =
      next_line<kBytes>(launch, launch.tiles * kTileLines<kBytes> + gridDim.x - 1 - blockIdx.x);
  if (line < 0) return;

  uint4 words[8];
  const auto share_of = [&](i32 number, u32 thread) {
    return middle + quad_address(max(number, 0), thread / 32 * 128 + thread % 32);
  };
  const auto fetch = [&](const uint4* share, u32 set) {
    words[set] = __ldcs(share + quad_address(0, set / 4 * 2048 + set % 4 * 32));
  };
#pragma unroll
  for (u32 set = 0; set < 8; ++set) fetch(share_of(line, threadIdx.x), set);

  const u32 high = settled(256 * lane + 0x64);  // a constant would be loaded for each use
  const Fft128 fft(lane);
  const Folder folder(lane);
  const Ending plain(lane);
  // The turn between the stages is by low column * k.
  const auto turning = [&](u32 reader, u32 value) {
    return Ending(lane, input_place(warp + 16 * reader, value));
  };
  const Ending turned[2][2] = {{turning(0, 0), turning(0, 1)}, {turning(1, 0), turning(1, 1)}};

  const Exchange exchange(shared, warp, lane);
  HitQueue<kBytes> queue(hits, launch);
  const auto template_of = [&](i32 number) { return Line<kBytes>(launch, number).which; };
  __half2 gates{};
  for (bool new_template = true;;) {
    if (new_template)
      gates = Scale(job, l1_norms[template_of(line)]).gates(job, settled(threadIdx.x) % 32);
    const i32 coming = static_cast<i32>(settled(static_cast<u32>(next_line<kBytes>(launch, line))));
    const uint4* ahead = share_of(coming, threadIdx.x);
#pragma unroll 1
    for (u32 row = 0; row < kLineRows; ++row) {
#pragma unroll
      for (u32 reader = 0; reader < 2; ++reader) {
        Four folded[4];
#pragma unroll
        for (u32 value = 0; value < 2; ++value) {
          const auto transform = [&](u32 set) {
            const Four in =
                kBytes ? folded_bytes(words[set], row, high) : folded_halves(words[set]);
            if (row == kLineRows - 1) fetch(ahead, set);
            return fft.run(in, turned[reader][value]);
          };
          const Four a = transform(4 * reader + value);
          const Four b = transform(4 * reader + value + 2);
#pragma unroll
          for (u32 i = 0; i < 4; ++i) {
            folder.fold(i, a.at[i], b.at[i], folded[i].at[value], folded[i].at[value + 2]);
          }
        }
        if (reader == 0) __syncthreads();  // the last row's readers are done
#pragma unroll
        for (u32 i = 0; i < 4; ++i) exchange.output(i, reader) = quad_of(folded[i]);
      }
      __syncthreads();

      // A bit for each transform that may have a hit.
      u32 reached = 0;
#pragma unroll
      for (u32 two = 0; two < 4; ++two) {
        LaneWatch watch(gates);
#pragma unroll
        for (u32 i = 2 * two; i < 2 * two + 2; ++i) watch.see(fft.run(exchange.input(i), plain));
        reached |= __any_sync(kAllLanes, watch.reached()) ? 3U << 2 * two : 0;
      }

      // The rare path repeats those.
#pragma unroll 1
      for (; reached != 0; reached &= reached - 1) {
        const u32 i = __ffs(static_cast<int>(reached)) - 1;
        const Four out = fft.run(exchange.input(i), plain);
        const Hit hit{quad_of(out), static_cast<u32>(line), row, settled(threadIdx.x), i};
        LaneWatch watch(gates);
        watch.see(out);
        queue.add(watch.reached(), hit);
        if (!queue.nearly_full()) continue;
        // Sieving has the registers of the words, which are then fetched again.
        queue.empty(hit.thread, job, l1_norms, tally);
        const uint4* again = share_of(row == kLineRows - 1 ? coming : line, hit.thread);
#pragma unroll
        for (u32 set = 0; set < 8; ++set) fetch(again, set);
      }
    }
    if (coming < 0) break;
    new_template = template_of(coming) != template_of(line);
    line = coming;
  }
  queue.empty(settled(threadIdx.x), job, l1_norms, tally);
}

}  // namespace spinseek::tensor
