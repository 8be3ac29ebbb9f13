// How fast a device really is at a plan's work.
#pragma once

#include "app/plan/plan.h"
#include "kernels/backend/backend.h"

namespace spinseek {

// Runs a few of the plan's trials and follow-up points, for about a tenth of a second.
DeviceSpeed measure_speed(Backend& backend, const Plan& plan);

}  // namespace spinseek
