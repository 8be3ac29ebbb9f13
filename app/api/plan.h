// A search cut into work units.
#pragma once

#include "app/api/choose_plan.h"
#include "app/api/plan_request.h"

namespace spinseek::api {

// With `out`, it writes the plan and, unless `lazy`, every unit that is not yet there. The result
// has the speed of the request's device.
Planned plan(const PlanRequest& request, Observer& observer);

}  // namespace spinseek::api
