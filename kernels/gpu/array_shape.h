// The shape of the intermediate arrays into which the portable kernels cut a trial.
// kernels/gpu/device/two_pass.cl explains the layout.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/backend/workload.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

// Returns how many points of a transform one group of threads holds.
inline u32 group_points(const Traits& traits) { return SS_THREAD_POINTS * traits.group_size; }

struct ArrayShape {
  u32 log2_columns;
  u32 log2_rows;
  u32 log2_arrays;  // the arrays that one trial has

  ArrayShape(u32 log2_points, const Traits& traits) {
    const u32 log2_group_points = std::countr_zero(group_points(traits));
    log2_columns = std::min(log2_points, log2_group_points);
    // With eight columns to a group, pass 1 stores whole 32-byte sectors.
    log2_rows = std::min(log2_points - log2_columns, log2_group_points - 3);
    log2_arrays = log2_points - log2_columns - log2_rows;
  }

  // An array holds one slice in fp32, and two in half arithmetic.
  static ArrayShape of_slices(const Workload& workload, const Traits& traits) {
    return {workload.log2_cells - 1, traits};
  }
  static ArrayShape of_twins(const Workload& workload, const Traits& traits) {
    return {workload.log2_cells - 2, traits};
  }

  u32 columns() const { return 1U << log2_columns; }
  u32 rows() const { return 1U << log2_rows; }
  u64 points() const { return u64{rows()} * columns(); }
};

}  // namespace spinseek::gpu
