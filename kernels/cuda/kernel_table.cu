#include "kernels/cuda/kernel_table.h"

#define SS_GROUP SS_FULL_GROUP
#include "kernels/cuda/tensor_columns.cuh"
#include "kernels/cuda/tensor_rows.cuh"
#include "kernels/gpu/device/cascade.cl"
#include "kernels/gpu/device/direct.cl"
#include "kernels/gpu/device/exact.cl"
#include "kernels/gpu/device/fused.cl"
#include "kernels/gpu/device/library.cl"

namespace spinseek::cuda {
namespace {

template <class Function>
KernelEntry entry(const char* name, Function* function, u32 threads, u32 shared_bytes) {
  return {name, reinterpret_cast<const void*>(function), threads, shared_bytes};
}

}  // namespace

const KernelEntry* kernel_table() {
  using namespace tensor;
#define SS_ENTRY(name, threads) entry(#name, name, threads, 0),
  static const KernelEntry table[kKernelCount] = {
      SS_PORTABLE_KERNELS(SS_ENTRY)  //
      entry("byte_columns", columns<true>, kColumnThreads, kColumnSharedBytes<true>),
      entry("byte_rows", rows<true>, kRowThreads, kRowSharedBytes),
      entry("half_columns", columns<false>, kColumnThreads, kColumnSharedBytes<false>),
      entry("half_rows", rows<false>, kRowThreads, kRowSharedBytes),
  };
  return table;
}

}  // namespace spinseek::cuda
