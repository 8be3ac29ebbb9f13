#include "app/request/regional_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/folder/resume.h"
#include "app/plan/measure_speed.h"
#include "app/plan/region_choice.h"
#include "app/report/region_wording.h"
#include "app/report/wording.h"
#include "app/request/search_id.h"
#include "base/files.h"
#include "base/text.h"

namespace spinseek {
namespace {

Population population_of(const BoxRequest& box) {
  constexpr u64 kLargestTable = 1 << 24;
  if (!box.population) return lat_population();
  const std::string text = read_file(*box.population, kLargestTable);
  try {
    return fit_population(parse_pulsars(text));
  } catch (const InputError& error) {
    throw InputError("{}: {}", box.population->string(), error.what());
  }
}

// This machine's time over the model's, in the region that has the most of it.
double slowness_here(const Source& source, const std::vector<Region>& regions,
                     const DeviceSpeed& model, double budget, Backend& backend) {
  const Region& region = *std::ranges::max_element(regions, {}, &Region::share);
  SearchRequest request = source.target.request;
  region.put(request);
  const Depth depth =
      Tuner(source.photons, request, source.target.limits).within(model, region.share * budget);
  return measure_speed(backend, Plan(source.photons, request, depth)).cell / model.cell;
}

}  // namespace

RegionalPlan::RegionalPlan(const PlanRequest& request, const Source& source, const Machine& machine,
                           Observer& observer)
    : request_(request), source_(source), machine_(machine), observer_(observer) {
  if (request.out && has_regions_file(*request.out)) {
    file_ = read_regions_file(*request.out);
    if (file_.id != regions_id(request, source.target, population_of(request.box)))
      refuse_other_search(*request.out);
    log::info(
        "keeping the regions in {} and their budget of {}; to search deeper, choose another `out`",
        request.out->string(), format_duration(file_.budget));
  } else {
    file_ = choose();
    if (request.out) write_regions_file(file_, *request.out);
  }
  deadline_ = file_.budget;
  log::info("epoch MJD {}; {}, the likeliest first", format_mjd(source.target.epoch),
            counted(file_.searched(), "region"));
  if (const std::string rest = format_left_out(file_.regions); !rest.empty()) log::line(rest);
}

RegionsFile RegionalPlan::choose() const {
  const Target& target = source_.target;
  RegionsFile file{0, request_.budget.value_or(0), {}, population_of(request_.box)};
  file.id = regions_id(request_, target, file.population);
  const std::optional<DeviceSpeed> named = model_named(request_.budget_device.value_or("this"));
  const DeviceSpeed model = named                                  ? *named
                            : machine_.backend().runs_unattended() ? kH100
                                                                   : kCpuCore;
  const RegionChoice choice(
      source_.photons, target.request, target.limits,
      prior_cells(target.request, file.population, !request_.box.f1 && !request_.box.gaussians.f1),
      model, file.budget);
  stop_if_cancelled(observer_);
  file.regions = choice.within(file.budget);
  if (!named) {
    const double slowness =
        slowness_here(source_, file.regions, model, file.budget, machine_.backend());
    const double spent = machine_.spent ? machine_.spent() : 0;
    file.regions = choice.within(std::max(file.budget - spent, file.budget / 2), slowness);
  }
  return file;
}

std::optional<std::filesystem::path> RegionalPlan::folder(std::size_t index) const {
  if (!request_.out) return std::nullopt;
  return region_folder(*request_.out, index);
}

// On this machine, a region gets its share of the time that is left. After a region of an earlier
// run, the rest get their first shares.
double RegionalPlan::budget_for(std::size_t index) {
  const double own = file_.regions[index].share;
  if (!machine_.spent || model_named(request_.budget_device.value_or("this")))
    return own * file_.budget;
  double rest = 0;
  for (std::size_t i = index; i < file_.regions.size(); ++i) rest += file_.regions[i].share;
  if (resumed_last_) deadline_ = machine_.spent() + rest * file_.budget;
  return std::max((deadline_ - machine_.spent()) / rest, file_.budget / 2) * own;
}

Planned RegionalPlan::plan(std::size_t index) {
  const Region& region = file_.regions[index];
  PlanRequest request = request_;
  request.box.by_region = true;
  request.box.f0 = region.f0;
  request.box.f1 = region.f1;
  request.box.harmonics = {region.harmonic};
  request.units = static_cast<int>(std::ceil(request_.units * region.share));
  request.budget = budget_for(index);
  request.out = folder(index);
  Target target = source_.target;
  region.put(target.request);
  // The topmost region keeps it, to show that faster spins were left out.
  if (auto& only = target.request.limit_spins; only && region.f0.high != only->high)
    target.request.limit_only(*std::exchange(only, std::nullopt));
  else if (only)
    only->low = std::max(only->low, region.f0.low);
  target.request.regions = file_.searched();

  Machine machine{machine_.backend};
  if (machine_.spent)
    machine.spent = [&, start = machine_.spent()] { return machine_.spent() - start; };
  resumed_last_ = request.out && read_saved_plan(*request.out);
  Planned planned = plan_for(request, target, source_.photons, machine, observer_);

  const SearchSummary& summary = planned.plan.search().summary;
  log::info("region {} of {}: {}; window {:.3g} s; sensitivity {} for one narrow peak", index + 1,
            file_.searched(), format_region(region), summary.window_seconds,
            format_fraction(upper_limit(planned.plan.search()).whole.narrow));
  return planned;
}

void RegionalPlan::warn_if_budget_missed(double seconds) const {
  if (seconds > 1.25 * file_.budget) {
    log::warning(
        "`budget`: the regions take {}; no quicker search is of use, or a bright source slowed it",
        format_duration(seconds));
  } else if (seconds < 0.75 * file_.budget) {
    log::warning("`budget`: the regions take only {}; a longer search would find no fainter pulsar",
                 format_duration(seconds));
  }
}

}  // namespace spinseek
