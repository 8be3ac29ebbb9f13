// Pass 1 on tensor cores, with no FFT. Let an entry's phase be U at the centre of ranks 64 u to
// 64 u + 63, and U + V and U - V at the two ranks of row 32 u + v. But for an eighth of a turn, it
// adds
//    amplitude exp(iU) cos(V - pi/4)  to that row of its own column, and
//   -amplitude exp(-iU) sin(V - pi/4)  to that of the mirror.
// A list has only some tens of entries, so a tile of both columns is one product of real matrices:
// (64 parts of exp(iU) by entries) times (entries by 64 sines and cosines).
//
// In each turn a warp owns a list, and takes its entries 16 at a step, four to a lane. The block's
// lists give adjacent words of the tile's lines, which it transposes through shared memory.
#pragma once

#include "kernels/cuda/split_barrier.cuh"
#include "kernels/cuda/tensor_store.cuh"

namespace spinseek::tensor {

// A number of ranks, as steps of spin-down and of cell. Centres lie between ranks, so both count
// half steps, and may be negative.
struct Offset {
  u32 f1;
  u32 cells;

  SS_DEVICE Offset(u32 ranks, u32 log2_ranks, i32 centres = 0)
      : f1(2 * (ranks >> log2_ranks) + centres * (63 >> log2_ranks)),
        cells(2 * (ranks & ((1U << log2_ranks) - 1)) + centres * (63 & ((1 << log2_ranks) - 1))) {}
  SS_DEVICE Turns phase(const Entry& halved) const {
    return f1 * halved.f1_phase + cells * halved.step;
  }
};

// A lane computes an entry's factors for u = g and v = g itself. The other three of each are 8, 16
// and 24 further on, by steps that are the same for all g.
struct LaneOffsets {
  Offset left;
  Offset right;
  Offset step;  // 8 of v in even lanes, 8 of u in odd ones
  Offset double_step;

  SS_DEVICE LaneOffsets(u32 lane, u32 log2_ranks)
      : left(lane / 4 * 64, log2_ranks, 1),
        right(32 + lane / 4, log2_ranks, -1),
        step(lane % 2 == 0 ? 8 : 512, log2_ranks),
        double_step(lane % 2 == 0 ? 16 : 1024, log2_ranks) {}
};

// How an entry is brought to a tile's first rank and scale, and its steps halved.
struct Origin {
  u32 f1;
  u32 cell;
  float scale;

  SS_DEVICE Entry halved(Entry entry) const {
    return {entry.step >> 1, entry.phase + f1 * entry.f1_phase + cell * entry.step,
            entry.f1_phase >> 1, entry.amplitude * scale};
  }
};

struct __align__(16) Steps {
  Planar single;
  Planar twice;
};

// 32 entries of a list, which a warp shares among its lanes. For each two of them there are the
// steps of v and then those of u.
struct Chunk {
  Entry entries[32];
  Steps steps[32];
};

// Shared memory has the stage, each warp's chunk, and a barrier.
constexpr u32 kBarrierQuad = kStageQuads + kTurnLists * sizeof(Chunk) / sizeof(uint4);
static_assert((kBarrierQuad + 1) * sizeof(uint4) == kColumnSharedBytes);

SS_DEVICE void share_entry(Entry own, const LaneOffsets& offsets, Chunk& chunk) {
  const u32 lane = threadIdx.x % 32;
  __syncwarp();
  chunk.entries[lane] = own;
  __syncwarp();
  const Entry a = chunk.entries[lane & ~1U];
  const Entry b = chunk.entries[lane | 1U];
  chunk.steps[lane] = {
      planar(unit_phasor(offsets.step.phase(a)), unit_phasor(offsets.step.phase(b))),
      planar(unit_phasor(offsets.double_step.phase(a)), unit_phasor(offsets.double_step.phase(b)))};
  __syncwarp();
}

SS_DEVICE void fan_out(Planar (&factors)[4], Steps steps) {
  factors[1] = factors[0] * steps.single;
  factors[2] = factors[0] * steps.twice;
  factors[3] = factors[1] * steps.twice;
}

// The factors of two entries, as the matrix product takes them.
struct Factors {
  Planar left[4];
  Planar right[4];

  SS_DEVICE Factors(const Chunk& chunk, u32 first, const LaneOffsets& offsets) {
    constexpr Turns kEighth = SS_QUARTER_TURN / 2;
    const Entry a = chunk.entries[first];
    const Entry b = chunk.entries[first + 1];
    right[0] = planar(unit_phasor(offsets.right.phase(a) - kEighth),
                      unit_phasor(offsets.right.phase(b) - kEighth));
    fan_out(right, chunk.steps[first]);
    left[0] = planar(unit_phasor(a.phase + offsets.left.phase(a)) * a.amplitude,
                     unit_phasor(b.phase + offsets.left.phase(b)) * b.amplitude);
    fan_out(left, chunk.steps[first + 1]);
  }
};

// Adds 16 of the chunk's entries, from `first` on, to the sums so far or else to `start`.
template <bool kFirst, u32 kQuarters>
SS_DEVICE void add_entries(const Chunk& chunk, u32 first, const LaneOffsets& offsets,
                           const Planar (&start)[2], ListSums<kQuarters>& sums) {
  const Factors one(chunk, first + threadIdx.x % 4 * 2, offsets);
  const Factors two(chunk, first + threadIdx.x % 4 * 2 + 8, offsets);
#pragma unroll
  for (u32 i = 0; i < kQuarters; ++i) {
    const Matrix left = matrix(one.left[i], two.left[i]);
#pragma unroll
    for (u32 j = 0; j < 4; ++j) {
      Planar& own = sums.at[0][i][j];
      Planar& mirror = sums.at[1][i][j];
      own = multiply_add(left, one.right[j].re, two.right[j].re, kFirst ? start[0] : own);
      mirror = multiply_add(left, one.right[j].im, two.right[j].im, kFirst ? start[1] : mirror);
    }
  }
}

// The same for a list's last 8 entries.
template <bool kFirst, u32 kQuarters>
SS_DEVICE void add_last_entries(const Chunk& chunk, u32 first, const LaneOffsets& offsets,
                                const Planar (&start)[2], ListSums<kQuarters>& sums) {
  const Factors factors(chunk, first + threadIdx.x % 4 * 2, offsets);
#pragma unroll
  for (u32 i = 0; i < kQuarters; ++i) {
#pragma unroll
    for (u32 j = 0; j < 4; ++j) {
      Planar& own = sums.at[0][i][j];
      Planar& mirror = sums.at[1][i][j];
      own = multiply_add(factors.left[i], factors.right[j].re, kFirst ? start[0] : own);
      mirror = multiply_add(factors.left[i], factors.right[j].im, kFirst ? start[1] : mirror);
    }
  }
}

// Hands out the entries of a warp's lists in chunks, each loaded while the last is in use.
class EntryFeed {
 public:
  // `starts` begin with the warp's first list.
  SS_DEVICE EntryFeed(const u32* starts, const Entry* entries, Origin origin)
      : entries_(entries), origin_(origin) {
    const u32 lane = threadIdx.x % 32;
    if (lane < 2 * kBlockTurns) limit_ = starts[lane / 2 * kTurnLists + lane % 2];
    turn_to(0);
    fetch();
  }

  // Counts the entries left in the list that the next chunk comes from.
  SS_DEVICE u32 remaining() const { return end_ - next_; }

  // Puts that list's next entries in the chunk.
  SS_DEVICE void share(u32 turn, const LaneOffsets& offsets, Chunk& chunk) {
    const float amplitude = next_ + threadIdx.x % 32 < end_ ? __uint_as_float(coming_.w) : 0;
    share_entry(origin_.halved({coming_.x, coming_.y, coming_.z, amplitude}), offsets, chunk);
    next_ += 32;
    if (next_ >= end_) turn_to(turn + 1);
    fetch();
  }

 private:
  // Every lane loads something. Under a condition, the compiler would wait for it at once.
  SS_DEVICE void fetch() {
    const u32 index = next_ + threadIdx.x % 32;
    coming_ = __ldg(reinterpret_cast<const uint4*>(entries_) + (index < end_ ? index : 0));
  }

  SS_DEVICE void turn_to(u32 turn) {
    next_ = __shfl_sync(kAllLanes, limit_, 2 * turn);
    end_ = __shfl_sync(kAllLanes, limit_, 2 * turn + 1);
  }

  const Entry* entries_;
  Origin origin_;
  u32 limit_ = 0;  // lanes 2 n and 2 n + 1 hold the start and the end of turn n's list
  u32 next_;
  u32 end_;
  uint4 coming_;
};

// The rounds of the split barrier: the stage is full, and then it is free.
constexpr u32 kStaged = 0;
constexpr u32 kStored = 1;

// Returns whether a sum did not fit. With `kLate`, a turn is stored in the middle of the next, so
// that a warp with a short list goes on while the others finish theirs.
template <bool kBytes, bool kLate, u32 kQuarters>
SS_DEVICE bool sum_lists(EntryFeed& feed, const LaneOffsets& offsets, Tile tile, u32 first_list,
                         uint4* stage, uint4* lines) {
  Chunk& chunk = reinterpret_cast<Chunk*>(stage + kStageQuads)[threadIdx.x / 32];
  const SplitBarrier barrier(stage + kBarrierQuad);
  const auto store_last_turn = [&](u32 thread) {
    store_sheet<kQuarters>(stage, thread, first_list - kTurnLists, tile.rows, lines);
  };
  BytePacker packer;
#pragma unroll 1
  for (u32 turn = 0; turn < kBlockTurns; ++turn, first_list += kTurnLists) {
    const u32 count = feed.remaining();
    const u32 seed = 32 * tile.first_row + 2 * (first_list + threadIdx.x / 32);
    const Planar zero{halves(0), halves(0)};
    const Planar start[2] = {kBytes ? dither(seed, false) : zero,
                             kBytes ? dither(seed + 1, true) : zero};
    ListSums<kQuarters> sums;
    feed.share(turn, offsets, chunk);
    // A larger tile of halves waits on memory, so it gains nothing from the shorter sum.
    if ((kBytes || kQuarters == 1) && count <= 8) {
      add_last_entries<true>(chunk, 0, offsets, start, sums);
    } else {
      add_entries<true>(chunk, 0, offsets, start, sums);
    }
    if (kLate && turn > 0) {
      barrier.wait(kStaged);
      store_last_turn(settled(threadIdx.x));
      barrier.arrive();
    }
#pragma unroll 1
    for (u32 done = 16; done < count; done += 16) {
      if (done % 32 == 0) feed.share(turn, offsets, chunk);
      if (count - done <= 8) {
        add_last_entries<false>(chunk, done % 32, offsets, start, sums);
        break;
      }
      add_entries<false>(chunk, done % 32, offsets, start, sums);
    }
    if constexpr (kLate) {
      if (turn > 0) barrier.wait(kStored);
      stage_sums<kBytes>(sums, 0, packer, stage);
      barrier.arrive();
    } else {
#pragma unroll
      for (u32 sheet = 0; sheet < kTileLines<kBytes> / kSheetLines; ++sheet) {
        __syncthreads();  // the last sheet is stored
        stage_sums<kBytes>(sums, sheet, packer, stage);
        __syncthreads();
        // Halves keep their sums through two sheets, and have no registers left for addresses.
        store_sheet<kQuarters>(stage, kBytes ? threadIdx.x : settled(threadIdx.x), first_list,
                               tile.rows, lines + sheet * (kSheetLines * kColumns / 4));
      }
    }
  }
  if constexpr (kLate) {
    barrier.wait(kStaged);
    store_last_turn(threadIdx.x);
  }
  return packer.overflowed();
}

template <bool kBytes, bool kLate = (kBytes && kSplitBarriers)>
SS_DEVICE void columns(const ScreenSettings* __restrict__ job, const u32* __restrict__ starts,
                       const Entry* __restrict__ entries, const i32* __restrict__ l1_norms,
                       Launch launch, uint4* __restrict__ middle, Tally* tally) {
  extern __shared__ uint4 stage[];
  static_assert(kBytes || !kLate, "halves need the stage twice in a turn");
  if constexpr (kLate) {
    if (threadIdx.x == 0) SplitBarrier(stage + kBarrierQuad).expect(kColumnThreads);
    __syncthreads();
  }
  const u32 in_launch = blockIdx.x / kTileBlocks;
  const u32 first_list = blockIdx.x % kTileBlocks * (kBlockTurns * kTurnLists);
  const Tile tile = find_tile(launch, in_launch);
  const u32 log2_ranks = job->log2_cells - kLog2Columns;

  const LaneOffsets offsets(threadIdx.x % 32, log2_ranks);
  const Origin origin{job->first_f1 + (2 * tile.first_row >> log2_ranks),
                      2 * tile.first_row & ((1U << log2_ranks) - 1),
                      __fdividef(kFullScale, __int_as_float(l1_norms[tile.which]))};
  EntryFeed feed(starts + tile.which * kListRoom + first_list + threadIdx.x / 32, entries, origin);
  uint4* lines = middle + in_launch * (kTileLines<kBytes> * kColumns / 4);
  bool overflowed = false;
  if (tile.rows > kTileRows / 2) {
    overflowed = sum_lists<kBytes, kLate, 4>(feed, offsets, tile, first_list, stage, lines);
  } else if (kBytes || tile.rows > kTileRows / 4) {
    overflowed = sum_lists<kBytes, kLate, 2>(feed, offsets, tile, first_list, stage, lines);
  } else {
    overflowed = sum_lists<kBytes, kLate, 1>(feed, offsets, tile, first_list, stage, lines);
  }
  // The host repeats a job that has broken its peak limit. A higher limit raises the norm by which
  // the sums are scaled, so that they then fit.
  if (overflowed) atomicMax(&tally->peak, 2 * job->peak_limit);
}

}  // namespace spinseek::tensor
