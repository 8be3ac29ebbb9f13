// Spends a budget: it cuts a search into regions, and chooses the depth of each box. It times the
// device where it must.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include "app/folder/search_folder.h"
#include "app/plan/measure_speed.h"
#include "app/request/plan_request.h"
#include "app/request/source.h"
#include "app/run/observer.h"
#include "kernels/backend/backend.h"

namespace spinseek {

struct Machine {
  // This is called only if the device must be timed.
  std::function<Backend&()> backend;
  // The seconds of the budget that have gone. It is set only if the search runs straight after it
  // is planned, so that planning counts against the budget.
  std::function<double()> spent{};
  // Whether the device is still opening, so that planning meanwhile costs no time.
  std::function<bool()> is_opening{};
  std::shared_ptr<SpeedGauge> gauge = std::make_shared<SpeedGauge>();

  DeviceSpeed speed_of(const Plan& plan, double seconds = kBriefTiming) const {
    return gauge->speed_of(backend(), plan, seconds);
  }
  double seconds_spent() const { return spent ? spent() : 0; }
};

struct ChosenPlan {
  Plan plan;
  std::optional<DeviceSpeed> here;  // if planning had to time this machine
};

// The request's box, or one of its regions, in the planner's terms.
struct BoxToPlan {
  SearchRequest box;
  double share = 1;  // of the budget
};

// Gives a plan for each box. What some cannot use of their shares goes to the others.
std::vector<ChosenPlan> choose_plans(const PlanRequest& request, std::vector<BoxToPlan> boxes,
                                     const SearchPhotons& photons, const Machine& machine);

// The prior: the request's own table of pulsars, or the LAT's. Throws InputError.
Population population_of(const BoxRequest& box);

// The regions, the likeliest first, with their shares of the budget.
std::vector<Region> choose_regions(const PlanRequest& request, const Source& source,
                                   const Population& population, const Machine& machine);

// Narrows a request, and its box in the planner's terms, to one of these regions. The budget stays.
void narrow_to_region(const RegionsFile& regions, std::size_t index, PlanRequest& request,
                      Target& target);

}  // namespace spinseek
