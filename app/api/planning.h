// What planning and searching share: from a request to its plan.
#pragma once

#include "app/api/choose_plan.h"
#include "app/api/plan_request.h"

namespace spinseek::api {

// Where the plan will run.
struct Machine {
  std::function<Backend&()> backend;  // called only if it must be timed
  std::function<double()> spent{};    // the seconds of a budget that have gone, if it runs at once
};

// Reads the photons, and plans. If `out` holds this search, the plan continues that one. It writes
// nothing. `origin`, if given, learns how the photons were read.
Planned plan_for(const PlanRequest& request, const Machine& machine, Observer& observer,
                 PhotonOrigin* origin = nullptr);

// Logs its size, time and sensitivity.
void describe(const Plan& plan, const DeviceSpeed& here);

}  // namespace spinseek::api
