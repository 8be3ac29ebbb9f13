// cuFFT, loaded when first asked for.
#pragma once

#include <cuda.h>

#include "kernels/gpu/device.h"

namespace spinseek::cuda {

// `most_transforms` is a power of two.
std::unique_ptr<gpu::LibraryFft> plan_cufft(gpu::Device& device, CUstream stream, u32 log2_cells,
                                            u32 most_transforms);

}  // namespace spinseek::cuda
