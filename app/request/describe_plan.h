// The messages that tell a user what the planner chose.
#pragma once

#include "app/plan/plan.h"
#include "app/request/plan_request.h"

namespace spinseek {

// Logs the plan's size, time and sensitivity, and the flags that repeat what a budget chose.
void describe_plan(const Plan& plan, const PlanRequest& request, const DeviceSpeed& here);

}  // namespace spinseek
