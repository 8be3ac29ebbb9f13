#include "app/request/choose_regions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/plan/measure_speed.h"
#include "app/plan/region_choice.h"
#include "base/error.h"
#include "base/files.h"

namespace spinseek {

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
  const DeviceSpeed model = named ? *named : machine.backend().runs_unattended() ? kH100 : kCpuCore;
  SearchRequest box = source.target.request;
  const bool any_spin_down = !request.box.f1 && !request.box.gaussians.f1;
  const RegionChoice choice(source.photons, box, request.box.depth,
                            prior_cells(box, population, any_spin_down), model, budget);
  std::vector<Region> regions = choice.within(budget);
  if (named) return regions;

  // This machine is timed on the region that has the largest share of the budget.
  const Region& largest = *std::ranges::max_element(regions, {}, &Region::share);
  largest.put(box);
  const Tuner tuner(source.photons, box, request.box.depth);
  const Plan plan = tuner.plan(tuner.within(model, largest.share * budget));
  const double slowness = measure_speed(machine.backend(), plan).cell / model.cell;
  return choice.within(std::max(budget - machine.seconds_spent(), budget / 2), slowness);
}

void narrow_to_region(const RegionsFile& regions, std::size_t index, PlanRequest& request,
                      Target& target) {
  const Region& region = regions.regions[index];
  request.box.by_region = true;
  request.box.f0 = region.f0;
  request.box.f1 = region.f1;
  request.box.harmonics = {region.harmonic};
  request.units = static_cast<int>(std::ceil(request.units * region.share));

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
