// Pass 1 on tensor cores, with no FFT. A column has only some tens of entries, and an entry's phase
// in row 32 u + v is a part for u plus a part for v. So the column's 1,024 rows of a tile are one
// matrix product: (32 u by entries) times (entries by 32 v).
//
// A warp owns a column at a time, and takes its entries eight at a step, two to a lane. A block
// owns adjacent words of the tile's lines, and transposes them through shared memory.
#pragma once

#include "kernels/cuda/tensor_store.cuh"

namespace spinseek::tensor {

constexpr u32 kWarpColumns = kBlockColumns / (kColumnThreads / 32);

// A number of rows, as steps of spin-down and of m.
struct RowOffset {
  u32 f1;
  u32 m;

  SS_DEVICE RowOffset(u32 rows, u32 log2_trial_rows)
      : f1(rows >> log2_trial_rows), m(rows & ((1U << log2_trial_rows) - 1)) {}
  SS_DEVICE Turns phase(const Entry& entry) const { return f1 * entry.f1_phase + m * entry.step; }
};

// A lane computes an entry's factors for u = g and v = g itself. The other three of each are 8, 16
// and 24 further on, by steps that are the same for all g.
struct LaneRows {
  RowOffset left;
  RowOffset right;
  RowOffset step;  // 8 of v in even lanes, 8 of u in odd ones
  RowOffset double_step;

  SS_DEVICE LaneRows(u32 lane, u32 first_row, u32 first_f1, u32 log2_trial_rows)
      : left(first_row + lane / 4 * 32, log2_trial_rows),
        right(lane / 4, log2_trial_rows),
        step(lane % 2 == 0 ? 8 : 256, log2_trial_rows),
        double_step(lane % 2 == 0 ? 16 : 512, log2_trial_rows) {
    left.f1 += first_f1;
  }
};

struct __align__(16) Steps {
  Planar single;
  Planar twice;
};

// 32 entries of a column, which a warp shares among its lanes. For each two of them there are the
// steps of v and then those of u.
struct Chunk {
  Entry entries[32];
  Steps steps[32];
};
static_assert(sizeof(Chunk) <= 4 * kTileLines<true>);

SS_DEVICE void share_entry(Entry own, const LaneRows& rows, float scale, Chunk& chunk) {
  const u32 lane = threadIdx.x % 32;
  own.amplitude *= scale;
  __syncwarp();
  chunk.entries[lane] = own;
  __syncwarp();
  const Entry a = chunk.entries[lane & ~1U];
  const Entry b = chunk.entries[lane | 1U];
  chunk.steps[lane] = {
      planar(unit_phasor(rows.step.phase(a)), unit_phasor(rows.step.phase(b))),
      planar(unit_phasor(rows.double_step.phase(a)), unit_phasor(rows.double_step.phase(b)))};
  __syncwarp();
}

SS_DEVICE void fan_out(Planar (&factors)[4], Steps steps) {
  factors[1] = factors[0] * steps.single;
  factors[2] = factors[0] * steps.twice;
  factors[3] = factors[1] * steps.twice;
}

// Adds eight of the chunk's entries, from `first` on, to the sums so far or else to `start`.
template <bool kFirst, u32 kQuarters>
SS_DEVICE void add_entries(const Chunk& chunk, u32 first, const LaneRows& rows, Planar start,
                           ColumnSums<kQuarters>& sums) {
  const u32 own = first + threadIdx.x % 4 * 2;
  const Entry a = chunk.entries[own];
  const Entry b = chunk.entries[own + 1];

  Planar right[4];
  right[0] = planar(unit_phasor(rows.right.phase(a)), unit_phasor(rows.right.phase(b)));
  fan_out(right, chunk.steps[own]);

  Planar left[4];
  left[0] = planar(unit_phasor(a.phase + rows.left.phase(a)) * a.amplitude,
                   unit_phasor(b.phase + rows.left.phase(b)) * b.amplitude);
  fan_out(left, chunk.steps[own + 1]);

#pragma unroll
  for (u32 i = 0; i < kQuarters; ++i) {
    const Matrix factors = matrix(left[i]);
#pragma unroll
    for (u32 j = 0; j < 4; ++j) {
      sums.at[i][j] =
          multiply_add(factors, right[j].re, right[j].im, kFirst ? start : sums.at[i][j]);
    }
  }
}

SS_DEVICE Entry entry_or_none(const Entry* entries, u32 index, u32 end) {
  uint4 words{0, 0, 0, 0};
  if (index < end) words = __ldg(reinterpret_cast<const uint4*>(entries) + index);
  return {words.x, words.y, words.z, __uint_as_float(words.w)};
}

// Hands out the entries of a warp's columns in chunks, each loaded while the last is in use.
class EntryFeed {
 public:
  SS_DEVICE EntryFeed(const u32* starts, const Entry* entries, u32 first_word) : entries_(entries) {
    const u32 lane = threadIdx.x % 32;
    if (lane < 2 * kWarpColumns) limit_ = starts[column_at(first_word + lane / 2) + lane % 2];
    turn_to(0);
    coming_ = entry_or_none(entries_, next_ + lane, end_);
  }

  // Of the column that the next chunk is from.
  SS_DEVICE u32 remaining() const { return end_ - next_; }

  // Puts the column's next entries in the chunk.
  SS_DEVICE void share(u32 column, const LaneRows& rows, float scale, Chunk& chunk) {
    share_entry(coming_, rows, scale, chunk);
    next_ += 32;
    if (next_ >= end_) turn_to(column + 1);
    coming_ = entry_or_none(entries_, next_ + threadIdx.x % 32, end_);
  }

 private:
  SS_DEVICE void turn_to(u32 column) {
    next_ = __shfl_sync(kAllLanes, limit_, 2 * column);
    end_ = __shfl_sync(kAllLanes, limit_, 2 * column + 1);
  }

  const Entry* entries_;
  u32 limit_ = 0;  // lanes 2 n and 2 n + 1 hold the start and the end of column n
  u32 next_;
  u32 end_;
  Entry coming_;
};

template <bool kBytes, u32 kQuarters>
SS_DEVICE void sum_columns(EntryFeed& feed, const LaneRows& rows, float scale, u32 dither_seed,
                           u32 first_column, uint4* stage) {
  // It borrows the place of the warp's last column.
  Chunk& chunk = *reinterpret_cast<Chunk*>(stage + (first_column + kWarpColumns - 1) *
                                                       (kTileLines<kBytes> / 4));
#pragma unroll 1
  for (u32 n = 0; n < kWarpColumns; ++n) {
    const u32 count = feed.remaining();
    const Planar start = kBytes ? dither(dither_seed + n) : Planar{halves(0), halves(0)};
    ColumnSums<kQuarters> sums;
    feed.share(n, rows, scale, chunk);
    add_entries<true>(chunk, 0, rows, start, sums);
#pragma unroll 1
    for (u32 done = 8; done < count; done += 8) {
      if (done % 32 == 0) feed.share(n, rows, scale, chunk);
      add_entries<false>(chunk, done % 32, rows, start, sums);
    }
    __syncwarp();
    stage_column<kBytes>(sums, first_column + n, stage);
  }
}

template <bool kBytes>
SS_DEVICE void columns(const ScreenSettings* __restrict__ job, const u32* __restrict__ starts,
                       const Entry* __restrict__ entries, const i32* __restrict__ loads,
                       Launch launch, uint4* __restrict__ middle) {
  extern __shared__ uint4 stage[];
  const u32 in_launch = blockIdx.x / (kColumns / kBlockColumns);
  const u32 first_word = blockIdx.x % (kColumns / kBlockColumns) * kBlockColumns;
  const u32 first_column = threadIdx.x / 32 * kWarpColumns;
  const Tile tile = find_tile(launch, in_launch);

  const LaneRows rows(threadIdx.x % 32, tile.first_row, job->first_f1,
                      job->log2_cells - 1 - kLog2Columns);
  const float scale = __fdividef(kFullScale, __int_as_float(loads[tile.which]));
  EntryFeed feed(starts + tile.which * (kColumns + 1), entries, first_word + first_column);
  const u32 dither_seed = tile.first_row * (kColumns / kTileRows) + first_word + first_column;
  if (tile.rows > kTileRows / 2) {
    sum_columns<kBytes, 4>(feed, rows, scale, dither_seed, first_column, stage);
  } else {
    sum_columns<kBytes, 2>(feed, rows, scale, dither_seed, first_column, stage);
  }
  __syncthreads();
  store_lines<kBytes>(stage, find_tile(launch, settled(in_launch)).rows, first_word,
                      middle + in_launch * (kTileLines<kBytes> * kColumns / 4));
}

}  // namespace spinseek::tensor
