// cuFFT, loaded when first asked for.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/gpu/device.h"

namespace spinseek::cuda {

// `most_transforms` is a power of two.
std::unique_ptr<gpu::LibraryFft> plan_cufft(gpu::Device& device, cudaStream_t stream,
                                            u32 log2_cells, u32 most_transforms);

}  // namespace spinseek::cuda
