// Says when a task should wait for its GPU to cool.
#pragma once

#include "app/task/thermometer.h"
#include "base/clock.h"

namespace spinseek {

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
