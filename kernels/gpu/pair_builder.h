// The buffers and launches that turn a round's templates into entries.
#pragma once

#include "kernels/gpu/resident.h"

namespace spinseek::gpu {

class PairBuilder {
 public:
  // Holds as many templates as fit in `room` bytes, and at least one. With no columns it can only
  // list pairs.
  PairBuilder(Resident& resident, u64 room, u32 most_columns);

  u32 most_templates() const { return most_templates_; }

  // One entry a pair, unsorted.
  void list(u32 templates);

  // Two entries a pair, by column; also `starts` and `loads`.
  void sort(u32 templates, u32 columns, u32 most_column_entries);

  // For tensor cores: about one entry a pair, by list. A load is at most so many standard
  // deviations.
  void sort_lists(u32 templates, float deviations);

  Buffer<Entry> entries;
  Buffer<u32> starts;
  Buffer<i32> loads;

 private:
  void phase_photons(u32 templates, u32 columns);

  // Launches a kernel that takes a thread a pair, in as many parts as it needs.
  template <class... Arguments>
  void over_pairs(Kernel kernel, u32 templates, const Arguments&... rest);

  Resident& resident_;
  u32 most_templates_;
  Buffer<PhotonPhases> phases_;
  Buffer<u32> counts_;
  Buffer<u32> ranks_;
};

}  // namespace spinseek::gpu
