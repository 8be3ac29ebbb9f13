// The ways to screen a batch, and the cost model that chooses among them.
#pragma once

#include "kernels/cpu/slicing.h"

namespace spinseek::cpu {

// How the pairs get into a group's points.
enum class Filling {
  scattered,  // as they come; it suits a small array and few groups
  by_column,  // sorted once for each template, so that each column fills in the nearest cache
  streamed,   // the same, for an array that no cache holds: pass 1 writes straight to memory
  spread,     // for a run of groups at once, by a non-uniform FFT along spin-down; with one slice
};

// These limits hold for each thread.
inline constexpr u64 kLargestArray = 40 << 20;  // bytes
inline constexpr u32 kMostSortedPairs = 1U << 22;

inline constexpr u32 kLongestRun = 256;  // groups
// The most pairs that a point should add up in single precision, on average.
inline constexpr u32 kLongestSum = 128;

// Between the passes: the points from one column to the next, and from two rows to the next two.
struct Layout {
  u32 column;
  u32 two_rows;
};

struct Scheme {
  Slicing slicing;
  Filling filling = Filling::scattered;
  u32 run_groups = 1;  // that one thread does together; over 1 only if they are spread

  bool fills_by_column() const {
    return filling == Filling::by_column || filling == Filling::streamed;
  }
  Layout layout() const {
    return filling == Filling::streamed ? Layout{2, 2 * slicing.columns()}
                                        : Layout{slicing.column_stride(), 2};
  }
  // The runs that cover one template's trials.
  u64 runs(u32 f1_count, u32 lanes) const {
    return (slicing.groups(f1_count, lanes) + run_groups - 1) / run_groups;
  }
  // An estimate of the time for one of them.
  double run_cycles(u32 pairs, u32 lanes) const;
};

// The scheme that should finish the batch soonest.
Scheme choose_scheme(u32 log2_cells, u32 pairs, const Batch& batch, u32 lanes, unsigned threads);

}  // namespace spinseek::cpu
