// clFFT, loaded when first asked for.
#pragma once

#include "kernels/gpu/device.h"
#include "kernels/opencl/api.h"

namespace spinseek::opencl {

// Throws InputError for a size that clFFT cannot do.
std::unique_ptr<gpu::LibraryFft> plan_clfft(gpu::Device& device, cl_context context,
                                            cl_command_queue queue, u32 log2_cells,
                                            u32 most_transforms);

}  // namespace spinseek::opencl
