// Keeps a screening job's thresholds and survivors. Each thread has its own, merged at the end.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/backend/backend.h"

namespace spinseek::cpu {

class Sieve {
 public:
  Sieve(const ScreenJob& job, const Workload& workload);

  // The lowest level that matters to any cell in range.
  Level floor();

  // The same for `count` cells from `first`.
  Level gate(u32 first, u32 count) const {
    const u32 end = std::min(first + count, end_cell_);
    first = std::max(first, first_cell_);
    if (first >= end) return SS_HIGHEST_LEVEL;
    const Level lowest = *std::min_element(&thresholds_[first >> log2_bucket_cells_],
                                           &thresholds_[(end - 1) >> log2_bucket_cells_] + 1);
    return lowest < bright_ ? std::min(lowest, entry_) : lowest;
  }

  // The cell's canonical S is within `margin` of `value`, both in levels. It may be out of range.
  void offer(CellAddress address, double value, double margin);

  void merge(const Sieve& other);

  // Hands over the cells that enter the cascade. It gives none if there was no room for all.
  std::vector<CellAddress> take_entered();

  // The result lacks the peak and the cascade's outcome. Only cells that reach the final thresholds
  // survive, so the order in which they were offered leaves no trace.
  ScreenResult finish() &&;

 private:
  void drop_beaten();
  void drop_bright();

  u32 first_cell_;
  u32 end_cell_;
  u32 log2_bucket_cells_;
  std::vector<Level> thresholds_;
  Level floor_ = 0;
  bool floor_is_stale_ = true;
  std::vector<Survivor> survivors_;
  bool overflowed_ = false;

  Level entry_;
  Level bright_;
  std::size_t entry_room_;
  std::vector<CellAddress> entered_;
  u64 entries_seen_ = 0;
};

}  // namespace spinseek::cpu
