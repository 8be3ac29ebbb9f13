// NVIDIA's driver API, which is opened on demand so that the program starts without it.
#pragma once

#include <cuda.h>

#include <string_view>

#include "kernels/gpu/shared_library.h"

namespace spinseek::cuda {

// Throws DeviceUnavailable if no driver is installed.
const gpu::SharedLibrary& driver();

// Throws, naming the call: DeviceUnavailable for a lack of memory, of the device or of code for it,
// DeviceLost for an error that ends the context, and otherwise MachineError.
void check(CUresult status, std::string_view call);

}  // namespace spinseek::cuda

// cuda.h turns a name into that of its present version, such as cuMemAlloc_v2, which is looked up.
#define SS_CUDA_FUNCTION(function) SS_SYMBOL(::spinseek::cuda::driver(), function)
#define SS_CUDA(function, ...) \
  ::spinseek::cuda::check(SS_CUDA_FUNCTION(function)(__VA_ARGS__), #function)
