#include "app/request/describe_plan.h"

#include <algorithm>
#include <cmath>
#include "app/folder/plan_file.h"
#include "app/report/wording.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

void tell_how_to_repeat(const Plan& plan, const PlanRequest& request, const Target& target) {
  std::string flags;
  for_each_setting(
      [&](const char* name, const auto& given, auto chosen) {
        if (!given) flags += fmt::format(" `{}` {}", name, chosen);
      },
      request.box.depth, plan.depth());
  if (plan.least_units() > request.least_units())
    flags += fmt::format(" `units` {}", plan.least_units());
  const Box& box = plan.search().box;
  if (target.has_likely_f1) flags += fmt::format(" `f1`={}:0", box[kF1].low);
  if (target.likely_sky_radius) flags += fmt::format(" `sky_radius` {}", *target.likely_sky_radius);
  if (!flags.empty()) log::info("to repeat this choice, replace `budget` by:{}", flags);
}

void check_unit_time(const Plan& plan, const PlanRequest& request, const DeviceSpeed& here) {
  const u32 units = plan.search().unit_count;
  if (!request.unit_time || units == request.least_units()) return;
  const double each = plan.seconds(model_named(request.unit_device).value_or(here)) / units;
  if (each > 0.75 * *request.unit_time) return;
  log::warning("`unit_time`: each unit takes only about {}, because {}", format_duration(each),
               units <= 4 ? "the search is cut into equal parts"
                          : "a longer one would list too many templates");
}

void describe_method(const Plan& plan) {
  const Depth& depth = plan.depth();
  if (depth.comb < 1) {
    log::info("comb: only photons within {} of a whole number of orbits apart are paired",
              depth.comb);
  }
  if (depth.eras > 1) {
    log::info("eras: {} overlapping parts of the span are screened alone, to fit between glitches",
              depth.eras);
  }
  const auto f2_steps = [](const PlannedBand& band) { return band.f2.count; };
  if (const u32 most = f2_steps(std::ranges::max(plan.layout().bands, {}, f2_steps)); most > 1) {
    const Range f2 = plan.search().box[kF2];
    log::info("F2: up to {} steps, within {:.3g} to {:.3g} Hz/s^2", most, f2.low, f2.high);
  }
  if (plan.replaces_bank()) {
    log::info(
        "the comb covers all the ranges of `bank` with fewer orbits than it lists, so those "
        "are searched; `comb` 1 keeps its own");
  }
  if (plan.kept_by_cut() < 0.995) {
    log::info("leaving out lighter pairs costs {:.0f}% of a pulsar's S",
              100 * (1 - plan.kept_by_cut()));
  }
  if (const CascadeDesign& cascade = plan.cascade(); !cascade.stages.empty()) {
    log::info("cascade: {} for every cell over S = {}, which is about one in {:.2g}",
              counted(cascade.stages.size(), "stage"), depth.cascade, 1 / cascade.entry_share);
  }
}

bool misses(double budget, double seconds) { return std::abs(seconds / budget - 1) > 0.25; }

}  // namespace

void describe_plan(const Plan& plan, const PlanRequest& request, const Target& target,
                   const DeviceSpeed& here) {
  if (request.budget) tell_how_to_repeat(plan, request, target);
  check_unit_time(plan, request, here);
  const SearchInfo& search = plan.search();
  const SearchSummary& summary = search.summary;
  const BandLayout& layout = plan.layout();
  log::info("window {} s, epoch MJD {}, {:.0f} pairs of {} photons", summary.window_seconds,
            format_mjd(epoch_of(search)), plan.pairs(), summary.screened_photons);
  describe_method(plan);
  double templates = 0;
  u32 f1_steps = 0;
  for (const PlannedBand& band : layout.bands) {
    templates = std::max(templates, band.templates());
    f1_steps = std::max(f1_steps, band.band.f1_count);
  }
  log::info("bands: {} of 2^{} cells; in each, f1 steps: up to {}; templates: up to {:.0f}",
            layout.bands.size(), layout.shape.log2_cells, f1_steps, templates);
  log::info("cost: {:.3g} cells in {:.0f} trial{}; about {} on this machine, {}", summary.cells,
            summary.trials, summary.trials < 1.5 ? "" : "s", format_duration(plan.seconds(here)),
            format_seconds({plan.seconds(kH100), plan.seconds(kCpuCore)}));
  if (search.unit_count > 1) {
    const auto each = [&](const DeviceSpeed& speed) {
      return format_duration(plan.seconds(speed) / search.unit_count);
    };
    log::info("{} work units, each about {} here, {} on an H100, {} on one CPU core",
              search.unit_count, each(here), each(kH100), each(kCpuCore));
  }
  log::info("sensitivity (the pulsed fraction found 9 times in 10): {}.{}",
            format_limit(upper_limit(search)),
            if_steady(upper_limit(search), upper_limit(for_steady_pulsars(search))));
}

void check_planned_time(double budget, double spent, double planned) {
  const double seconds = spent + planned;
  if (!misses(budget, seconds)) return;
  if (seconds > budget) {
    log::warning(
        "`budget`: this takes about {:.3g} s, of which starting and planning took {:.2g} s; "
        "no quicker search is of use, or the other settings allow none",
        seconds, spent);
  } else {
    log::warning(
        "`budget`: this takes only about {:.3g} s; neither a longer window nor more candidates "
        "would find a fainter pulsar, or the other settings allow none",
        seconds);
  }
}

void check_time_taken(double budget, double planned, double taken) {
  if (misses(budget, planned) || !misses(budget, taken)) return;
  log::warning(
      "`budget`: the search took {:.3g} s, and not the {:.3g} s that was planned; {}", taken,
      planned,
      taken > planned
          ? "a bright source, its last fit or other work on this machine may have slowed it"
          : "the machine was slower while it was timed, so it could go deeper");
}

}  // namespace spinseek
