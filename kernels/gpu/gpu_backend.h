// The back end of every GPU, over a CUDA or an OpenCL device.
#pragma once

#include <memory>

#include "kernels/backend/backend.h"
#include "kernels/device_choice.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

// It reads the choice's FFT path, variant, memory limit and cache folder.
std::unique_ptr<Backend> make_backend(std::unique_ptr<Device> device, const DeviceChoice& choice);

}  // namespace spinseek::gpu
