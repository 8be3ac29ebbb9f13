// The kernels of kernels.cu, and the block that each is launched with.
#pragma once

#include <array>

#include "kernels/gpu/kernel_list.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::cuda {

struct KernelEntry {
  const char* name;
  u32 threads;
  u32 shared_bytes;  // dynamic
};

// In the order of gpu::Kernel.
inline constexpr std::array kKernels{
#define SS_ENTRY(name, threads) KernelEntry{#name, threads, 0},
    SS_PORTABLE_KERNELS(SS_ENTRY) SS_LIST_KERNELS(SS_ENTRY)  //
#undef SS_ENTRY
    KernelEntry{"byte_columns", tensor::kColumnThreads, tensor::kColumnSharedBytes},
    KernelEntry{"byte_rows", tensor::kRowThreads, tensor::kRowSharedBytes},
    KernelEntry{"half_columns", tensor::kColumnThreads, tensor::kColumnSharedBytes},
    KernelEntry{"half_rows", tensor::kRowThreads, tensor::kRowSharedBytes},
};
static_assert(kKernels.size() == static_cast<std::size_t>(gpu::Kernel::half_rows) + 1);

}  // namespace spinseek::cuda

// Their code for every architecture of the build: a fat binary, which the build turns into C.
extern "C" const unsigned long long spinseek_cuda_code[];
