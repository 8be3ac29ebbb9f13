// Says when a task should wait for its GPU to cool, where the driver reports a temperature.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include "base/clock.h"

namespace spinseek {

// Degrees Celsius, or nothing if the driver does not say.
using Thermometer = std::function<std::optional<int>()>;

// For the device that a Backend describes thus: NVIDIA's management library, or else the sensors
// that Linux lists for AMD's cards. Drivers number cards otherwise than CUDA and OpenCL do, so
// among cards that cannot be told apart, the hottest counts.
Thermometer open_thermometer(const std::string& device,
                             const std::filesystem::path& sensors = "/sys/class/hwmon");

inline constexpr int kLowestTemperatureLimit = 30;
inline constexpr int kNoTemperatureLimit = 120;

class Thermostat {
 public:
  // Warns if there is no reading.
  Thermostat(Clock& clock, Thermometer thermometer, int limit_celsius);

  // This is true from when the GPU reaches the limit until it is some degrees below.
  bool too_hot();

 private:
  Clock& clock_;
  Thermometer thermometer_;
  int limit_celsius_;
  Seconds next_reading_;
  bool hot_ = false;
  unsigned pauses_ = 0;
};

}  // namespace spinseek
