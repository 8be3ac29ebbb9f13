// How fast a device really is at a plan's work.
#pragma once

#include <limits>
#include <vector>

#include "app/plan/plan.h"
#include "kernels/backend/backend.h"

namespace spinseek {

inline constexpr double kBriefTiming = 0.04;  // seconds

// Runs ever more of the plan's trials until they take so many seconds.
DeviceSpeed measure_speed(Backend& backend, const Plan& plan, double seconds = kBriefTiming);

// Times the plans of one search until that has taken long enough. Any later plan gets the speed of
// the timed one that is most like it.
class SpeedGauge {
 public:
  void allow(double seconds) { seconds_left_ = seconds; }
  DeviceSpeed speed_of(Backend& backend, const Plan& plan, double seconds);
  // The last speed that was measured, or else the model's.
  DeviceSpeed guess(const Backend& backend) const;

 private:
  double seconds_left_ = std::numeric_limits<double>::infinity();
  std::vector<std::pair<TaskShape, DeviceSpeed>> timed_;
};

// The cost model of that kind of device, before it is timed.
DeviceSpeed model_for(const Backend& backend);

}  // namespace spinseek
