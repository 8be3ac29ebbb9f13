// What planning and searching share: from a request to its plan.
#pragma once

#include "app/request/choose_plan.h"
#include "app/request/plan_request.h"
#include "app/request/target.h"

namespace spinseek {

// Where the plan will run.
struct Machine {
  std::function<Backend&()> backend;  // called only if it must be timed
  std::function<double()> spent{};    // the seconds of a budget that have gone, if it runs at once
  std::function<bool()> opening{};    // whether `backend` would still have to wait
};

// Nothing for this machine.
std::optional<DeviceSpeed> model_named(std::string_view device);

// A request's photons and box, in the planner's terms.
struct Source {
  PhotonOrigin origin;
  Target target;
  SearchPhotons photons;
};

// Checks the request, and that `out` holds no search of another kind.
Source read_source(const PlanRequest& request, Observer& observer);

// Of one box. If `out` holds this search, the plan continues that one. It writes nothing.
Planned plan_for(const PlanRequest& request, const Target& target, const SearchPhotons& source,
                 const Machine& machine, Observer& observer);

// Logs its size, time and sensitivity.
void describe(const Plan& plan, const DeviceSpeed& here);

}  // namespace spinseek
