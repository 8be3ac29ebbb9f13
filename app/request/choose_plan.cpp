#include "app/request/choose_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include "app/plan/region_choice.h"
#include "app/plan/tuning.h"
#include "base/error.h"
#include "base/files.h"

namespace spinseek {
namespace {

// Each unit leaves a file, so a search that was given no budget keeps to few.
double most_units(const PlanRequest& request) {
  return !request.chooses_units() ? 1 : request.budget ? 1024 : 64;
}

// This starts from the cost model's speed, and chooses again while a timing shows that it was far
// off.
ChosenPlan spend_here(const PlanRequest& request, const SearchRequest& box,
                      const SearchPhotons& photons, const Machine& machine, Observer& observer) {
  constexpr int kMostTimings = 3;
  constexpr double kWorthChoosingAgain = 2;
  constexpr double kClosingSeconds = 0.2;  // to write the report and to close a GPU
  const double budget = request.budget.value();
  const auto left = [&] {
    return std::max(budget - machine.seconds_spent() - kClosingSeconds, budget / 4);
  };
  const Tuner tuner(photons, box, request.box.depth);
  // Only a GPU is slow to open, so a GPU's depth is chosen meanwhile.
  const double left_at_first = left();
  std::optional<Depth> ready;
  if (machine.is_opening && machine.is_opening()) ready = tuner.within(kH100, left_at_first);
  DeviceSpeed speed = machine.gauge->guess(machine.backend());
  if (speed.most_log2_cells != kH100.most_log2_cells ||
      left() < left_at_first / kWorthChoosingAgain)
    ready.reset();

  SearchRequest untimed = box;
  untimed.unit_seconds.reset();
  Depth depth;
  for (int timing = 0; timing < kMostTimings; ++timing) {
    stop_if_cancelled(observer);
    depth = timing == 0 && ready ? *ready : tuner.within(speed, left());
    const double assumed = speed.cell;
    speed =
        machine.speed_of(Plan(photons, untimed, depth), std::clamp(budget / 60, kBriefTiming, 1.0));
    if (std::abs(std::log(speed.cell / assumed)) < std::log(kWorthChoosingAgain)) break;
  }
  Plan plan = tuner.fitted(depth, speed, left());
  return {tuner.with_more_units(std::move(plan), speed, left(), most_units(request)), speed};
}

ChosenPlan choose_depth(const PlanRequest& request, const SearchRequest& box,
                        const SearchPhotons& photons, const Machine& machine, Observer& observer) {
  const std::optional<DeviceSpeed> named = request.budget_model();
  if (request.budget && !named) return spend_here(request, box, photons, machine, observer);
  const Tuner tuner(photons, box, request.box.depth);
  const DeviceSpeed speed = named.value_or(kCpuCore);
  const Seconds budget = request.budget.value_or(kDefaultCoreSeconds);
  Plan plan = request.budget ? tuner.fitted(tuner.within(speed, budget), speed, budget)
                             : tuner.plan(tuner.default_depth());
  return {tuner.with_more_units(std::move(plan), speed, budget, most_units(request)), {}};
}

}  // namespace

ChosenPlan choose_plan(const PlanRequest& request, SearchRequest box, const SearchPhotons& photons,
                       const Machine& machine, Observer& observer) {
  box.least_units = request.least_units();
  if (!request.sizes_units_here()) {
    box.unit_seconds = request.unit_time;
    box.unit_device = model_named(request.unit_device).value_or(kH100);
    return choose_depth(request, box, photons, machine, observer);
  }
  // The machine's speed is known only once there is a plan to time, which is then cut into units.
  const auto [whole, here] = choose_depth(request, box, photons, machine, observer);
  box.unit_seconds = request.unit_time;
  box.unit_device = here ? *here : machine.speed_of(whole);
  Depth depth = whole.depth();
  if (!request.budget) depth.transform_size = request.box.depth.transform_size.value_or(0);
  return {{photons, box, depth}, box.unit_device};
}

Population population_of(const BoxRequest& box) {
  if (!box.population) return lat_population();
  return with_file_name(box.population->string(), [&] {
    return fit_population(parse_pulsars(InputBytes::of_file(*box.population)));
  });
}

std::vector<Region> choose_regions(const PlanRequest& request, const Source& source,
                                   const Population& population, const Machine& machine) {
  const double budget = request.budget.value();
  const std::optional<DeviceSpeed> named = request.budget_model();
  const DeviceSpeed model = named ? *named : model_for(machine.backend());
  SearchRequest box = source.target.request;
  const bool any_spin_down = !request.box.f1 && !request.box.gaussians.f1;
  const RegionChoice choice(source.photons, box, request.box.depth,
                            prior_cells(box, population, any_spin_down), model, budget);
  const double unit_seconds = request.unit_time.value_or(0) * model.cell /
                              model_named(request.unit_device).value_or(model).cell;
  std::vector<Region> regions = choice.within(budget, unit_seconds);
  if (named) return regions;

  // This machine is timed on the region that has the largest share of the budget.
  const Region& largest = *std::ranges::max_element(regions, {}, &Region::share);
  largest.put(box);
  const Tuner tuner(source.photons, box, request.box.depth);
  const Plan plan = tuner.plan(tuner.within(model, largest.share * budget));
  const double slowness = machine.speed_of(plan).cell / model.cell;
  return choice.within(std::max(budget - machine.seconds_spent(), budget / 2),
                       unit_seconds * slowness, slowness);
}

void narrow_to_region(const RegionsFile& regions, std::size_t index, PlanRequest& request,
                      Target& target) {
  const Region& region = regions.regions[index];
  request.box.by_region = true;
  request.box.f0 = region.f0;
  request.box.f1 = region.f1;
  request.box.harmonics = {region.harmonic};
  if (request.units) request.units = static_cast<int>(std::ceil(*request.units * region.share));

  SearchRequest& box = target.request;
  region.put(box);
  box.regions = regions.searched();
  // If faster spins were left out, the topmost region keeps its `limit_spins` to say so.
  if (auto& only = box.limit_spins; only && region.f0.high != only->high) {
    box.limit_only(*std::exchange(only, std::nullopt));
  } else if (only) {
    only->low = std::max(only->low, region.f0.low);
  }
}

}  // namespace spinseek
