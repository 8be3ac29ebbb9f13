// The kernels that a device offers.
#pragma once

#include "kernels/common/portable.h"

// The kernels of kernels/gpu/device.
#define SS_PORTABLE_KERNELS(X) \
  X(next_round)                \
  X(index_pairs)               \
  X(phase_photons)             \
  X(count_columns)             \
  X(place_columns)             \
  X(sort_entries)              \
  X(weigh_columns)             \
  X(fused_columns)             \
  X(fused_rows)                \
  X(list_pairs)                \
  X(scatter_pairs)             \
  X(scan_cells)                \
  X(phase_cells)               \
  X(score_cells)               \
  X(follow_semicoherent)       \
  X(follow_coherent)

namespace spinseek::gpu {

enum class Kernel {
#define SS_ENUMERATOR(name) name,
  SS_PORTABLE_KERNELS(SS_ENUMERATOR)
#undef SS_ENUMERATOR
  // Only on a device with tensor cores.
  byte_columns,
  byte_rows,
  half_columns,
  half_rows,
  // Only on a device with half arithmetic: fused_columns and fused_rows in it.
  fp16_columns,
  fp16_rows,
};

}  // namespace spinseek::gpu
