// NVIDIA cards of compute capability 7.5 and up, through the driver API.
#pragma once

#include <memory>
#include <vector>

#include "kernels/device_choice.h"
#include "kernels/gpu/device.h"

namespace spinseek::cuda {

// Both throw DeviceUnavailable, with the reason, if there is no such device.
std::vector<DeviceInfo> list_devices();
std::unique_ptr<gpu::Device> open_device(int number);

}  // namespace spinseek::cuda
