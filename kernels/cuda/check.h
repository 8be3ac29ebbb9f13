// Turns the CUDA runtime's status codes into exceptions that name the call.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "base/error.h"

namespace spinseek::cuda {

inline void check(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next call would report it again
  switch (status) {
    case cudaErrorMemoryAllocation:
    case cudaErrorNoDevice:
    case cudaErrorDevicesUnavailable:
    case cudaErrorInsufficientDriver:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorStubLibrary:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      throw DeviceUnavailable("{}: {}", call, cudaGetErrorString(status));
    default:
      throw MachineError("{}: {}", call, cudaGetErrorString(status));
  }
}

}  // namespace spinseek::cuda

#define SS_CUDA(function, ...) ::spinseek::cuda::check(function(__VA_ARGS__), #function)
