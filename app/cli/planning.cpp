#include "app/cli/planning.h"

#include "app/cli/quantities.h"
#include "app/plan/measure_speed.h"
#include "app/plan/plan_folder.h"
#include "app/report/wording.h"
#include "app/terminal/progress_bar.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

constexpr const char* kThisDevice = "this";

// The plan that was saved, if these flags can give it.
std::optional<Plan> saved_plan(const SearchPhotons& source, SearchRequest request,
                               const DepthLimits& limits, const std::filesystem::path& folder) {
  const std::optional<SavedPlan> saved = read_saved_plan(folder);
  if (!saved) return std::nullopt;
  if (request.unit_seconds) request.least_units = saved->units;
  request.unit_seconds.reset();
  Plan plan(source, request,
            {limits.window_seconds.value_or(saved->window_seconds),
             limits.max_photons.value_or(saved->screened_photons), limits.max_pairs});
  if (plan.search().id != saved->id) return std::nullopt;
  log::info("keeping the plan in {}", folder.string());
  return plan;
}

}  // namespace

void PlanFlags::declare(Flags& flags) {
  photons_.declare(flags);
  box_.declare(flags);
  flags.option("--budget", budget_,
               "Choose the most sensitive window and photon cut for this time here, such as 2h");
  flags.group("Work units");
  flags.bounded("--units", units_, 1, 1'000'000'000, "Make at least so many");
  flags.option("--unit-time", unit_time_, "Make so many that each takes this long, such as 20min");
  flags.choice("--unit-device", unit_device_,
               {std::string(kH100.name), std::string(kCpuCore.name), kThisDevice},
               "The device that --unit-time is for");
}

Plan PlanFlags::plan(const RunFlags& run, const std::filesystem::path& folder) {
  const double budget = budget_ ? seconds_flag("--budget", *budget_) : 0;
  const double unit_seconds = unit_time_ ? seconds_flag("--unit-time", *unit_time_) : 0;
  const PhotonList list = photons_.read(box_.check());
  Target target = box_.target(list);
  const SearchPhotons source(list, target.known, target.epoch);
  SearchRequest& request = target.request;
  request.least_units = static_cast<u64>(units_);
  request.unit_device = unit_device_ == kCpuCore.name ? kCpuCore : kH100;
  const SearchRequest untimed = request;
  if (unit_time_) request.unit_seconds = unit_seconds;

  const bool sized_here = unit_time_ && unit_device_ == kThisDevice;
  if (!budget_ && !sized_here)
    return {source, request, default_depth(source, request, target.limits)};
  if (auto plan = saved_plan(source, request, target.limits, folder)) return std::move(*plan);

  const std::unique_ptr<Backend> backend = open_backend(run.device_choice());
  Depth depth = budget_ ? shallowest_depth(source, untimed, target.limits)
                        : default_depth(source, untimed, target.limits);
  // A device's speed depends on the transform's size, so each choice is timed in its turn.
  for (int round = 0; round < (budget_ ? 3 : 1); ++round) {
    const DeviceSpeed here = measure_speed(*backend, Plan(source, untimed, depth));
    if (sized_here) request.unit_device = here;
    if (budget_) depth = depth_within(source, request, target.limits, here, budget);
  }
  Plan plan(source, request, depth);
  if (budget_) {
    log::info("to repeat this choice, replace --budget by: --window {} --max-photons {}",
              depth.window_seconds, plan.search().summary.screened_photons);
  }
  return plan;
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

}  // namespace spinseek::cli
