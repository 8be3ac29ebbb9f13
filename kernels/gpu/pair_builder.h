// The buffers and launches that turn a sub-batch's templates into entries.
#pragma once

#include "kernels/gpu/memory.h"

namespace spinseek::gpu {

class PairBuilder {
 public:
  // Holds as many templates as fit in `room` bytes, and at least one. With no columns it can only
  // list pairs.
  PairBuilder(Resident& resident, u64 room, u32 most_columns);

  u32 most_templates() const { return most_templates_; }

  // Makes one entry for each pair, unsorted.
  void list(u32 templates);

  // Makes two entries for each pair, sorted by column, and fills `starts` and `l1_norms`.
  void sort(u32 templates, u32 columns, u32 most_column_entries);

  // Makes about one entry for each pair, sorted into the lists that tensor cores read. A norm is at
  // most `deviations` standard deviations of a list's sum.
  void sort_lists(u32 templates, float deviations);

  Buffer<Entry> entries;
  Buffer<u32> starts;
  Buffer<i32> l1_norms;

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
