// The one place where a search enters the planner: it times the device where it must, and spends
// the budget.
#pragma once

#include <functional>
#include <optional>

#include "app/plan/depth.h"
#include "app/plan/plan.h"
#include "app/run/observer.h"
#include "kernels/backend/backend.h"

namespace spinseek {

// All that the planner is told, beside the photons.
struct Brief {
  u32 scoring = 0;
  SearchRequest request;
  DepthLimits limits;
  std::optional<double> budget{};              // in seconds
  std::optional<DeviceSpeed> budget_device{};  // if not this machine
  // What has gone of the budget so far, if planning counts against it.
  std::function<double()> spent{};
  // Whether the device is still opening, so that planning costs no time.
  std::function<bool()> opening{};
  bool sizes_units_here = false;
  bool is_region = false;  // then only the whole search answers for the budget
};

struct Planned {
  Plan plan;                        // which makes any unit on demand
  std::optional<DeviceSpeed> here;  // if planning had to time this machine
};

// `backend` is called only if a timing is needed.
Planned choose_plan(const SearchPhotons& source, Brief brief,
                    const std::function<Backend&()>& backend, Observer& observer);

// In seconds. Warns if a search missed its budget though its plan, which has a warning of its own,
// did not.
void check_time_taken(double budget, double planned, double taken);

}  // namespace spinseek
