#include "app/api/planning.h"

#include "app/api/resume.h"
#include "app/api/search_id.h"
#include "app/plan/measure_speed.h"
#include "app/report/wording.h"
#include "app/scoring/open.h"
#include "base/error.h"
#include "base/text.h"
#include "kernels/devices.h"

namespace spinseek::api {
namespace {

// All that the planner is told, beside the photons.
struct Brief {
  u32 scoring = kNewestScoring;
  SearchRequest request;
  DepthLimits limits;
  // These two need a timing.
  std::optional<Seconds> budget;
  bool sizes_units_here = false;
};

// The one place where a search enters the planner.
Plan choose_plan(const SearchPhotons& source, Brief brief, const RunOptions& run,
                 Observer& observer) {
  SearchRequest& request = brief.request;
  const DepthLimits& limits = brief.limits;
  if (!brief.budget && !brief.sizes_units_here)
    return {source, request, default_depth(source, request, limits)};

  SearchRequest untimed = request;
  untimed.unit_seconds.reset();
  const std::unique_ptr<Backend> backend = open_backend(run.device_choice());
  Depth depth = (brief.budget ? shallowest_depth : default_depth)(source, untimed, limits);
  // A device's speed depends on the transform's size, so each choice is timed in its turn.
  for (int round = 0; round < (brief.budget ? 3 : 1); ++round) {
    stop_if_cancelled(observer);
    const DeviceSpeed here = measure_speed(*backend, Plan(source, untimed, depth));
    if (brief.sizes_units_here) request.unit_device = here;
    if (brief.budget) depth = depth_within(source, request, limits, here, *brief.budget);
  }
  return {source, request, depth};
}

Brief brief_of(const PlanRequest& request, const Target& target) {
  Brief brief{request.scoring.value_or(kNewestScoring), target.request, target.limits,
              request.budget, request.sizes_units_here()};
  brief.request.least_units = static_cast<u64>(request.units);
  brief.request.unit_seconds = request.unit_time;
  brief.request.unit_device = request.unit_device == kCpuCore.name ? kCpuCore : kH100;
  return brief;
}

// The saved plan settles what the request left open, which another timing or another libm might
// choose differently.
Brief brief_to_repeat(const SavedPlan& saved, const PlanRequest& request, const Target& target) {
  Brief brief = brief_of(request, target);
  brief.scoring = request.scoring.value_or(saved.scoring.value_or(1));
  // An id of release 0.1.0 does not tell whether the window was given, so the default must match.
  if (saved.scoring || brief.budget || brief.sizes_units_here) {
    if (!brief.limits.window_seconds) brief.limits.window_seconds = saved.window_seconds;
    if (!brief.limits.max_photons) brief.limits.max_photons = saved.screened_photons;
  }
  if (brief.sizes_units_here) {
    brief.request.least_units = saved.units;
    brief.request.unit_seconds.reset();
  }
  brief.budget.reset();
  brief.sizes_units_here = false;
  return brief;
}

Plan new_plan(const SearchPhotons& source, const PlanRequest& request, const Target& target,
              Observer& observer) {
  Plan plan = choose_plan(source, brief_of(request, target), request.run, observer);
  plan.set_id(search_id(request, target, plan));
  if (request.budget) {
    const SearchSummary& summary = plan.search().summary;
    log::info("to repeat this choice, replace `budget` by: `window` {} `max_photons` {}",
              summary.window_seconds, summary.screened_photons);
  }
  return plan;
}

Plan resumed_plan(const std::filesystem::path& folder, const SavedPlan& saved,
                  const SearchPhotons& source, const PlanRequest& request, const Target& target,
                  Observer& observer) {
  if (saved.scoring > kNewestScoring) {
    throw InputError("{}: it needs scoring version {}, and this spinseek knows only up to {}",
                     folder.string(), saved.scoring.value_or(0), kNewestScoring);
  }
  Plan plan = [&] {
    try {
      return choose_plan(source, brief_to_repeat(saved, request, target), request.run, observer);
    } catch (const InputError& error) {
      log::warning("{}", error.what());
      refuse_other_search(folder);
    }
  }();
  plan.set_id(search_id(request, target, plan));
  take_over(folder, saved, plan, observer);
  log::info("keeping the plan in {}", folder.string());
  return plan;
}

}  // namespace

Plan plan_for(const PlanRequest& request, Observer& observer) {
  request.check();
  const TimingModel known = known_before(request.box);
  const std::optional<SavedPlan> saved = request.out ? read_saved_plan(*request.out) : std::nullopt;
  const bool is_of_first_release = saved && !saved->scoring;
  if (request.out && is_of_first_release) {
    log::info("release 0.1 began the search in {}, so the photons are read by its rules",
              request.out->string());
  }
  const PhotonList list =
      load_photons(request.photons, known.position,
                   is_of_first_release ? ReadingRules::release_0_1 : ReadingRules::current);
  warn_if_outside_span(list, known);
  stop_if_cancelled(observer);
  const Target target = target_of(request.box, known, list);
  const SearchPhotons source(list, target.known, target.epoch);
  if (request.out && saved)
    return resumed_plan(*request.out, *saved, source, request, target, observer);
  return new_plan(source, request, target, observer);
}

void describe(const Plan& plan, const DeviceSpeed& here) {
  const SearchInfo& search = plan.search();
  const SearchSummary& summary = search.summary;
  const BandLayout& layout = plan.layout();
  log::info("window {} s, epoch MJD {}, {:.0f} pairs of {} photons", summary.window_seconds,
            format_mjd(epoch_of(search)), layout.shape.pairs, summary.screened_photons);
  if (summary.screened_photons < summary.photons) {
    log::info("the other {} photons serve only the follow-up, which costs {:.1f}% of a pulsar's S",
              summary.photons - summary.screened_photons, 100 * (1 - plan.kept_by_cut()));
  }
  double templates = 0;
  u32 f1_steps = 0;
  for (const PlannedBand& band : layout.bands) {
    templates = std::max(templates, band.templates());
    f1_steps = std::max(f1_steps, band.band.f1_count);
  }
  log::info("bands: {} of 2^{} cells; in each, f1 steps: up to {}; templates: up to {:.0f}",
            layout.bands.size(), layout.shape.log2_cells, f1_steps, templates);
  log::info("cost: {:.3g} cells in {:.0f} trial{}; about {} on this machine", summary.cells,
            summary.trials, summary.trials < 1.5 ? "" : "s", spoken_duration(plan.seconds(here)));
  if (search.unit_count > 1) {
    const auto each = [&](const DeviceSpeed& speed) {
      return spoken_duration(plan.seconds(speed) / search.unit_count);
    };
    log::info("{} work units, each about {} here, {} on an H100, {} on one CPU core",
              search.unit_count, each(here), each(kH100), each(kCpuCore));
  }
  log::info("sensitivity (the pulsed fraction found 9 times in 10): {}",
            spoken_sensitivity(summary.sensitivity));
}

}  // namespace spinseek::api
