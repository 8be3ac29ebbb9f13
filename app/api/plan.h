// Cuts a search into work units.
#pragma once

#include <string>
#include <vector>

#include "app/folder/plan_folder.h"
#include "app/request/plan_request.h"
#include "app/run/observer.h"

namespace spinseek::api {

struct PlanReport {
  std::vector<PlanFolder> plans;  // one, or one for each region that is searched
  std::string json;               // with the time on the request's device
};

// With `out`, it stores the plans and, unless `lazy`, every unit that is not yet there.
PlanReport plan(const PlanRequest& request, Observer& observer);

}  // namespace spinseek::api
