// Any device with OpenCL 1.2, on any platform.
#pragma once

#include <memory>
#include <vector>

#include "kernels/device_choice.h"
#include "kernels/gpu/device.h"

namespace spinseek::opencl {

// Devices are numbered through all platforms, in the loader's order.
// Both throw DeviceUnavailable, with the reason, if there is no such device.
std::vector<DeviceInfo> list_devices();
std::unique_ptr<gpu::Device> open_device(const DeviceChoice& choice);

}  // namespace spinseek::opencl
