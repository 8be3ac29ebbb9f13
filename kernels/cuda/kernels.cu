// All device code. The host finds each kernel by the plain name that kernel_table.h has for it.
#include "kernels/gpu/kernel_list.h"

#define SS_GROUP SS_FULL_GROUP
#include "kernels/cuda/tensor_columns.cuh"
#include "kernels/cuda/tensor_lists.cuh"
#include "kernels/cuda/tensor_rows.cuh"
#include "kernels/gpu/device/cascade.cl"
#include "kernels/gpu/device/direct.cl"
#include "kernels/gpu/device/fused.cl"
#include "kernels/gpu/device/library.cl"
#include "kernels/gpu/device/rescore.cl"

namespace spinseek::tensor {

#define SS_TENSOR_KERNELS(prefix, bytes)                                                    \
  SS_KERNEL_OF(kColumnThreads, 2)                                                           \
  prefix##_columns(const ScreenSettings* __restrict__ job, const u32* __restrict__ starts,  \
                   const Entry* __restrict__ entries, const i32* __restrict__ l1_norms,     \
                   Launch launch, uint4* __restrict__ middle, Tally* tally) {               \
    columns<bytes>(job, starts, entries, l1_norms, launch, middle, tally);                  \
  }                                                                                         \
  SS_KERNEL_OF(kRowThreads, 1)                                                              \
  prefix##_rows(const ScreenSettings* __restrict__ job, const uint4* __restrict__ middle,   \
                const i32* __restrict__ l1_norms, Launch launch, Hit* hits, Tally* tally) { \
    rows<bytes>(job, middle, l1_norms, launch, hits, tally);                                \
  }

SS_TENSOR_KERNELS(byte, true)
SS_TENSOR_KERNELS(half, false)

}  // namespace spinseek::tensor
