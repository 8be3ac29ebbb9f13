// A search cut into work units.
#pragma once

#include "app/request/choose_plan.h"
#include "app/request/plan_request.h"

namespace spinseek::api {

struct PlanReport {
  std::vector<Plan> plans;  // one, or one for each region that is searched
  std::string json;         // with the time on the request's device
};

// With `out`, it writes the plan and, unless `lazy`, every unit that is not yet there. Each region
// has a folder of its own in it.
PlanReport plan(const PlanRequest& request, Observer& observer);

}  // namespace spinseek::api
