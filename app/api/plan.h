// A search cut into work units.
#pragma once

#include "app/api/plan_request.h"
#include "app/plan/plan.h"

namespace spinseek::api {

struct Planned {
  Plan plan;         // which makes any unit on demand
  DeviceSpeed here;  // of the request's device
};

// With `out`, it writes plan.json and every unit that is not yet there.
Planned plan(const PlanRequest& request, Observer& observer);

}  // namespace spinseek::api
