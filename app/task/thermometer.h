// A GPU's temperature, where its driver reports one. Drivers number cards otherwise than CUDA and
// OpenCL do, so among cards that cannot be told apart, the hottest counts.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace spinseek {

// Degrees Celsius, or nothing if the driver does not say.
using Thermometer = std::function<std::optional<int>()>;

// For the device that a Backend describes thus: NVIDIA's management library, or else the sensors
// that Linux lists for AMD's cards.
Thermometer open_thermometer(const std::string& device,
                             const std::filesystem::path& sensors = "/sys/class/hwmon");

}  // namespace spinseek
