// What planning and searching share: from a request to its plan.
#pragma once

#include "app/api/plan_request.h"
#include "app/plan/plan.h"

namespace spinseek::api {

// Reads the photons, and plans. If `out` holds this search, the plan continues that one. It writes
// nothing.
Plan plan_for(const PlanRequest& request, Observer& observer);

// Logs its size, time and sensitivity.
void describe(const Plan& plan, const DeviceSpeed& here);

}  // namespace spinseek::api
