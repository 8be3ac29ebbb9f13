// The kernels that a device offers.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "kernels/gpu/records.h"

// The kernels of kernels/gpu/device, each with the most threads that it wants in a group.
#define SS_PORTABLE_KERNELS(X)          \
  X(next_sub_batch, SS_LONE_GROUP)      \
  X(index_pairs, SS_FULL_GROUP)         \
  X(phase_photons, SS_FULL_GROUP)       \
  X(count_columns, SS_FULL_GROUP)       \
  X(place_columns, SS_FULL_GROUP)       \
  X(sort_entries, SS_FULL_GROUP)        \
  X(weigh_columns, SS_FULL_GROUP)       \
  X(fused_columns, SS_FULL_GROUP)       \
  X(fused_rows, SS_FULL_GROUP)          \
  X(direct_sums, SS_FULL_GROUP)         \
  X(direct_points, SS_FULL_GROUP)       \
  X(list_pairs, SS_FULL_GROUP)          \
  X(scatter_pairs, SS_FULL_GROUP)       \
  X(scan_cells, SS_FULL_GROUP)          \
  X(four_axes_stage, SS_FULL_GROUP)     \
  X(eight_axes_stage, SS_FULL_GROUP)    \
  X(eight_tilted_stage, SS_FULL_GROUP)  \
  X(twelve_axes_stage, SS_FULL_GROUP)   \
  X(twelve_tilted_stage, SS_FULL_GROUP) \
  X(end_cascade_batch, SS_FULL_GROUP)   \
  X(phase_cells, SS_FULL_GROUP)         \
  X(score_cells, SS_FULL_GROUP)

// Those of kernels/cuda/tensor_lists.cuh.
#define SS_LIST_KERNELS(X)      \
  X(count_lists, SS_FULL_GROUP) \
  X(place_lists, SS_FULL_GROUP) \
  X(fill_lists, SS_FULL_GROUP)  \
  X(weigh_lists, SS_FULL_GROUP)

namespace spinseek::gpu {

enum class Kernel {
#define SS_ENUMERATOR(name, threads) name,
  SS_PORTABLE_KERNELS(SS_ENUMERATOR)
  // Only on a device with tensor cores.
  SS_LIST_KERNELS(SS_ENUMERATOR)
#undef SS_ENUMERATOR
      byte_columns,
  byte_rows,
  half_columns,
  half_rows,
  // Only on a device with half arithmetic.
  twin_columns,
  twin_rows,
};

// The threads in a group of a kernel that is not for tensor cores, where SS_GROUP is `largest`.
inline u32 group_size(Kernel kernel, u32 largest) {
#define SS_THREADS(name, threads) threads,
  constexpr std::array kWanted{SS_PORTABLE_KERNELS(SS_THREADS)};
#undef SS_THREADS
  const auto number = static_cast<std::size_t>(kernel);
  return number < kWanted.size() ? std::min(kWanted[number], largest) : largest;
}

}  // namespace spinseek::gpu
