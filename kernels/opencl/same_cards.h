// Tells which OpenCL devices are one card, seen through several drivers.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/opencl/api.h"

namespace spinseek::opencl {

// For each GPU whose card also has a better driver, this gives the number of that driver's device.
std::vector<std::optional<int>> find_same_cards(std::span<const cl_device_id> devices);

}  // namespace spinseek::opencl
