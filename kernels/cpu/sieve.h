// Keeps a screening job's thresholds and survivors. Each thread has its own, merged at the end.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/backend/backend.h"

namespace spinseek::cpu {

class Sieve {
 public:
  Sieve(const ScreenJob& job, const Workload& workload);

  // Gives the lowest output of a transform that matters to any of `count` cells from `first`.
  double gate(u32 first, u32 count) const {
    const u32 end = std::min(first + count, end_cell_);
    first = std::max(first, first_cell_);
    if (first >= end) return SS_HIGHEST_LEVEL;
    const u32 shift = workload_->log2_bucket_cells;
    const Level lowest =
        *std::min_element(&thresholds_[first >> shift], &thresholds_[(end - 1) >> shift] + 1);
    return workload_->before_gain(lowest < bright_ ? std::min(lowest, entry_) : lowest, first,
                                  end - first);
  }

  // Gives the same for each equal section of the transform.
  static constexpr u32 kSections = 16;
  const std::array<double, kSections>& section_gates();

  // The cell's S before its gain is within `margin` of `value`, both in levels. It may be out of
  // range.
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

  const Workload* workload_;
  u32 first_cell_;
  u32 end_cell_;
  std::vector<Level> thresholds_;
  std::array<double, kSections> gates_{};
  bool gates_are_stale_ = true;
  std::vector<Survivor> survivors_;
  bool overflowed_ = false;

  Level entry_;
  Level bright_;
  std::size_t entry_room_;
  std::vector<CellAddress> entered_;
  u64 entries_seen_ = 0;
};

}  // namespace spinseek::cpu
