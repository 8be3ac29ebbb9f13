#include "kernels/cuda/driver.h"

#include "base/error.h"
#include "base/platform.h"

namespace spinseek::cuda {
namespace {

#ifdef _WIN32
constexpr const char* kDriver = "nvcuda";
#else
constexpr const char* kDriver = "cuda";
#endif

std::string cause(CUresult status) {
  const char* text = nullptr;
  if (SS_CUDA_FUNCTION(cuGetErrorString)(status, &text) == CUDA_SUCCESS) return text;
  return fmt::format("error {}", static_cast<int>(status));
}

}  // namespace

const gpu::SharedLibrary& driver() {
  static const gpu::SharedLibrary loaded({platform::library_file(kDriver, 1)},
                                         "it needs an NVIDIA driver");
  return loaded;
}

void check(CUresult status, std::string_view call) {
  switch (status) {
    case CUDA_SUCCESS:
      return;
    case CUDA_ERROR_OUT_OF_MEMORY:
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_STUB_LIBRARY:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
      throw DeviceUnavailable("{}: {}", call, cause(status));
    // The driver repeats these for every later call in the process. A reset by the system's
    // watchdog gives the first three, and a card that miscalculates any of the others.
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_UNKNOWN:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      throw DeviceLost("{}: {}", call, cause(status));
    default:
      throw MachineError("{}: {}", call, cause(status));
  }
}

}  // namespace spinseek::cuda
