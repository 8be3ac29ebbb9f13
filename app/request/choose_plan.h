// Chooses the depth of one box: it times the device where it must, and spends the budget.
#pragma once

#include <optional>

#include "app/plan/plan.h"
#include "app/request/machine.h"
#include "app/request/plan_request.h"
#include "app/run/observer.h"
#include "kernels/backend/backend.h"

namespace spinseek {

struct ChosenPlan {
  Plan plan;
  std::optional<DeviceSpeed> here;  // if planning had to time this machine
};

// `box` is the request's box in the planner's terms.
ChosenPlan choose_plan(const PlanRequest& request, SearchRequest box, const SearchPhotons& photons,
                       const Machine& machine, Observer& observer);

}  // namespace spinseek
