// The compiled kernels, and the block that each is launched with.
#pragma once

#include "kernels/gpu/kernel_list.h"

namespace spinseek::cuda {

struct KernelEntry {
  const char* name;
  const void* function;
  u32 threads;
  u32 shared_bytes;  // dynamic
};

// In the order of gpu::Kernel.
const KernelEntry* kernel_table();
inline constexpr int kKernelCount = static_cast<int>(gpu::Kernel::half_rows) + 1;

}  // namespace spinseek::cuda
