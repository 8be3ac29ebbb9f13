#include "app/request/plan_search.h"

#include <algorithm>

#include "app/report/coverage.h"
#include "app/report/wording.h"
#include "app/request/choose_plan.h"
#include "app/request/describe_plan.h"
#include "app/request/search_id.h"
#include "app/request/stored_plan.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

struct Planner {
  const Source& source;
  const Machine& machine;
  PlannedSearch search{};
  // The time that the plans which were chosen here take on the budget's device.
  double promised = 0;
  bool can_find = false;  // whether any of those plans could find a pulsar

  bool runs_at_once() const { return static_cast<bool>(machine.spent); }

  void load(const fs::path& folder, const PlanSummary& summary, const PlanRequest& request,
            const Target& target) {
    search.plans.push_back(load_plan(folder, summary, request, target, source));
    double& seconds = search.seconds_here.emplace_back();
    if (runs_at_once()) return;
    const Plan alike = plan_again(search.plans.back().summary, target.request, source.photons);
    seconds = alike.seconds(machine.speed_of(alike));
  }

  static BoxToPlan box_of(const PlanRequest& request, const Target& target, double share) {
    BoxToPlan box{target.request, share};
    box.box.least_units = request.least_units();
    return box;
  }

  void plan_box(const fs::path& folder, const PlanRequest& request) {
    const BoxToPlan box = box_of(request, source.target, 1);
    take(choose_plans(request, {box}, source.photons, machine).front(), folder, request,
         source.target);
  }

  void take(ChosenPlan& chosen_plan, const fs::path& folder, const PlanRequest& request,
            const Target& target) {
    auto& [plan, here] = chosen_plan;
    PlanRequest chosen = request;
    chosen.units = static_cast<int>(plan.least_units());
    plan.set_id(search_id(chosen, target, source.fingerprint, plan.depth(),
                          plan.search().unit_count, kScoringVersion));
    const std::optional<DeviceSpeed> named = request.budget_model();
    if (request.budget) promised += plan.seconds(named ? *named : here.value());
    if (!search.regions && request.budget && promised > 4 * *request.budget) {
      throw InputError("`budget`: even the quickest useful search of this box takes {:.3g} s",
                       promised);
    }
    if (!here && !(search.regions && runs_at_once())) here = machine.speed_of(plan);
    const bool has_default_time = !request.budget && !request.box.depth.window;
    if (has_default_time && runs_at_once() &&
        plan.seconds(here.value()) > 4 * kDefaultCoreSeconds) {
      throw InputError(
          "even the quickest useful search of this box takes {}, and the limit with no `budget` is "
          "{}; give one, or narrow the box",
          format_duration(plan.seconds(*here)), format_duration(4 * kDefaultCoreSeconds));
    }
    if (search.regions) {
      log::info("region {} of {}: {}; window {:.3g} s; sensitivity {} for one narrow peak",
                search.plans.size() + 1, search.regions->searched(),
                format_region(search.regions->regions[search.plans.size()]), plan.depth().window,
                format_fraction(upper_limit(plan.search()).whole.narrow));
    } else {
      describe_plan(plan, request, target, here.value());
    }
    const UpperLimit limit = upper_limit(plan.search());
    can_find |= (limit.part ? limit.part->fractions : limit.whole).narrow <= 1 ||
                !source.photons.weights_are_probabilities();
    search.seconds_here.push_back(here ? plan.seconds(*here) : 0);
    search.plans.push_back({folder, summary_of(plan, target.likely_sky_radius), plan.units()});
    if (!folder.empty() && !matches_its_files(search.plans.back())) throw OtherSearch(folder);
  }

  // `stored` has an entry for each region.
  void plan_regions(const PlanRequest& whole, const fs::path& folder,
                    const std::vector<StoredPlan>& stored) {
    constexpr double kShareForTiming = 0.02;
    constexpr Seconds kTimingForAPlanAlone = 1;
    const RegionsFile& regions = search.regions.value();
    machine.gauge->allow(runs_at_once() ? kShareForTiming * regions.budget : kTimingForAPlanAlone);
    // On a named device the stored regions are planned too, so that the rest are as they would
    // have been.
    const bool plans_all =
        whole.budget_model() &&
        std::ranges::any_of(stored, [](const StoredPlan& plan) { return !plan.summary; });
    std::vector<PlanRequest> requests(stored.size(), whole);
    std::vector<Target> targets(stored.size(), source.target);
    std::vector<BoxToPlan> boxes;
    for (std::size_t i = 0; i < stored.size(); ++i) {
      narrow_to_region(regions, i, requests[i], targets[i]);
      if (plans_all || !stored[i].summary)
        boxes.push_back(box_of(requests[i], targets[i], regions.regions[i].share));
    }
    std::vector<ChosenPlan> chosen;
    if (!boxes.empty()) chosen = choose_plans(whole, std::move(boxes), source.photons, machine);
    auto next = chosen.begin();
    for (std::size_t i = 0; i < stored.size(); ++i) {
      stop_point();
      const fs::path own = folder.empty() ? folder : folder / stored[i].place;
      if (const std::optional<PlanSummary>& summary = stored[i].summary) {
        load(own, *summary, requests[i], targets[i]);
        if (plans_all) ++next;
      } else {
        take(*next++, own, requests[i], targets[i]);
      }
    }
  }
};

// Pulsars' spin-downs differ by factors of a million. So where the request leaves them out, and
// they need many steps, each range of them gets a depth of its own.
bool suits_regions(const Source& source) {
  constexpr double kManyTurns = 100;
  const Box& box = source.target.request.box;
  return source.target.has_likely_f1 && !box[kF0].fixed() &&
         box[kF1].width() * std::pow(source.photons.span_seconds(), 2) > kManyTurns;
}

PlanRequest by_region(PlanRequest request) {
  request.box.by_region = true;
  if (!request.budget) {
    request.budget = kDefaultCoreSeconds;
    request.budget_device = kCpuCore.name;
    if (!request.unit_time)
      request.units = request.least_units();  // The regions use all that time.
  }
  return request;
}

// Gives nothing if the search is one box.
std::optional<RegionsFile> regions_of(const PlanRequest& request, const Source& source,
                                      const StoredSource* stored, const Machine& machine) {
  const bool is_asked = request.box.has_regions();
  const bool has_regions =
      stored ? stored->regions && source.target.has_likely_f1 : suits_regions(source);
  if (!is_asked && !has_regions) return std::nullopt;
  const PlanRequest regional = by_region(request);
  const Population population = population_of(request.box);
  const u64 id = regions_id(regional, source.target, source.fingerprint, population);
  if (stored) return RegionsFile{id, 0, {}, {}};
  try {
    return RegionsFile{id, regional.budget.value(),
                       choose_regions(regional, source, population, machine), population};
  } catch (const InputError&) {
    if (is_asked) throw;
    return std::nullopt;  // The photons are too few, or the budget too small, to share out.
  }
}

}  // namespace

PlannedSearch plan_search(const PlanRequest& request, const Source& source,
                          const std::optional<OutputFolder>& out, const Machine& machine,
                          Observer& observer) {
  const StopScope stops([&] { return observer.cancelled(); });
  if (!request.unit_time && request.unit_device != kH100.name)
    log::warning("`unit_device`: it has no effect without `unit_time`");
  const fs::path folder = out ? out->path() : fs::path();
  const StoredSearch held = out ? load_search(folder) : StoredSearch{};
  const bool is_stored = !held.sources.empty();
  StoredSource stored = is_stored ? held.sources.front() : StoredSource{};
  if (held.is_survey) throw OtherSearch(folder);
  const std::optional<RegionsFile> regions =
      regions_of(request, source, is_stored ? &stored : nullptr, machine);
  if (is_stored && stored.regions.has_value() != regions.has_value()) throw OtherSearch(folder);

  Planner planner{source, machine};
  PlannedSearch& search = planner.search;
  if (regions) {
    search.id = regions->id;
    if (out) out->claim(search.id);
    if (!stored.regions) {
      stored.regions = regions;
      for (u32 i = 0; i < stored.regions->searched(); ++i) {
        stored.plans.push_back(
            {region_place(i), out ? read_plan_summary(folder / region_place(i)) : std::nullopt});
      }
    }
    search.regions = stored.regions;
    log::info("epoch MJD {}; {}, the likeliest first", format_mjd(source.target.epoch),
              counted(stored.plans.size(), "region"));
    if (const std::string rest = format_left_out(stored.regions->regions); !rest.empty())
      log::line(rest);
    planner.plan_regions(by_region(request), folder, stored.plans);
  } else {
    if (is_stored) {
      planner.load(folder, stored.plans.front().summary.value(), request, source.target);
    } else {
      planner.plan_box(folder, request);
    }
    search.id = search.plans.front().summary.id;
    if (out) out->claim(search.id);
  }

  if (!is_stored && !planner.can_find) {
    log::warning(
        "this search would miss even a fully pulsed source; it needs a smaller box, a longer "
        "`budget` or more photons");
  }
  if (is_stored) {
    log::info(
        "keeping the plan in {}{}", folder.string(),
        request.budget
            ? ", so this searches no deeper whatever the `budget`; for that, choose another `out`"
            : "");
  } else if (request.budget) {
    const double spent = request.budget_model() ? 0 : machine.seconds_spent();
    check_planned_time(*request.budget, spent, planner.promised);
    if (!request.budget_model()) search.planned_end = spent + planner.promised;
  }
  return std::move(search);
}

// The list comes first, so that a search that is killed here plans the rest when it resumes.
void PlannedSearch::store(const OutputFolder& out, Observer& observer) const {
  if (regions) store_regions(*regions, out.path());
  parallel_for(plans.size(), [&](std::size_t i) { plans[i].store(observer); });
}

}  // namespace spinseek
