// How fast a device really is at a plan's work.
#pragma once

#include "app/plan/plan.h"
#include "kernels/backend/backend.h"

namespace spinseek {

inline constexpr double kBriefTiming = 0.04;  // seconds

// Runs ever more of the plan's trials until they take so many seconds.
DeviceSpeed measure_speed(Backend& backend, const Plan& plan, double seconds = kBriefTiming);

// The cost model of that kind of device, before it is timed.
DeviceSpeed model_for(const Backend& backend);

}  // namespace spinseek
