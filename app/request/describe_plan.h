// The messages that tell a user what the planner chose, and whether that keeps to the budget.
#pragma once

#include "app/plan/plan.h"
#include "app/request/plan_request.h"
#include "app/request/target.h"

namespace spinseek {

// Logs the plan's size, time and sensitivity, and the flags that repeat what a budget chose.
void describe_plan(const Plan& plan, const PlanRequest& request, const Target& target,
                   const DeviceSpeed& here);

// Warns if the plans' time, with what starting and planning have already `spent`, is far from the
// budget.
void check_planned_time(double budget, double spent, double planned);

// Warns if the search missed its budget although its plans, which have their own warning, did not.
void check_time_taken(double budget, double planned, double taken);

}  // namespace spinseek
