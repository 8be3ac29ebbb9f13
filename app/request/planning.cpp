#include "app/request/planning.h"

#include "app/folder/regions_file.h"
#include "app/folder/resume.h"
#include "app/report/wording.h"
#include "app/request/search_id.h"
#include "app/unit/result.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

DeviceSpeed cutting_model(std::string_view name) {
  return name == kCpuCore.name ? kCuttingCpuCore : kCuttingH100;
}

Brief brief_of(const PlanRequest& request, const Target& target) {
  Brief brief{request.scoring.value_or(kScoringVersion), target.request, target.limits,
              request.budget};
  if (request.budget_device) brief.budget_device = model_named(*request.budget_device);
  brief.sizes_units_here = request.sizes_units_here();
  brief.is_region = request.box.has_regions();
  brief.request.least_units = static_cast<u64>(request.units);
  brief.request.unit_seconds = request.unit_time;
  brief.request.unit_device = brief.scoring == 1 ? cutting_model(request.unit_device)
                                                 : model_named(request.unit_device).value_or(kH100);
  return brief;
}

// The saved plan settles what the request left open, which another timing or another libm might
// choose differently.
Brief brief_to_repeat(const SavedPlan& saved, const PlanRequest& request, const Target& target) {
  Brief brief = brief_of(request, target);
  brief.scoring = request.scoring.value_or(saved.scoring.value_or(1));
  if (brief.scoring == 1) brief.request.unit_device = cutting_model(request.unit_device);
  // An id of release 0.1.0 does not tell whether the window was given, so the default must match.
  if (saved.scoring || brief.budget || brief.sizes_units_here) {
    if (!brief.limits.window_seconds) brief.limits.window_seconds = saved.depth.window_seconds;
    if (!brief.limits.max_photons && brief.scoring == 1)
      brief.limits.max_photons = saved.screened_photons;
  }
  if (brief.scoring > 1) {
    DepthLimits& limits = brief.limits;
    if (!limits.max_pairs) limits.max_pairs = saved.depth.max_pairs;
    if (!limits.mismatch) limits.mismatch = saved.depth.mismatch;
    if (!limits.band_fraction) limits.band_fraction = saved.depth.band_fraction;
    if (!limits.comb_width) limits.comb_width = saved.depth.comb_width;
    if (!limits.entry) limits.entry = saved.depth.entry;
    if (!brief.request.log2_cells) brief.request.log2_cells = saved.depth.log2_cells;
  }
  if (brief.sizes_units_here || (brief.scoring > 1 && request.unit_time)) {
    brief.request.least_units = saved.units;
    brief.request.unit_seconds.reset();
  }
  brief.budget.reset();
  brief.sizes_units_here = false;
  return brief;
}

void tell_how_to_repeat(const PlanRequest& request, const Plan& plan) {
  const SearchSummary& summary = plan.search().summary;
  if (plan.scoring_version() == 1) {
    log::info("to repeat this choice, replace `budget` by: `window` {} `max_photons` {}",
              summary.window_seconds, summary.screened_photons);
    return;
  }
  const BoxRequest& asked = request.box;
  const BoxRequest chosen = with_choices(asked, plan);
  std::string flags;
  const auto add = [&](std::string_view name, const auto& given, const auto& value) {
    if (!given) flags += fmt::format(" `{}` {}", name, value.value());
  };
  add("window", asked.window, chosen.window);
  add("comb", asked.comb, chosen.comb);
  add("cascade", asked.cascade, chosen.cascade);
  add("max_pairs", asked.max_pairs, chosen.max_pairs);
  add("mismatch", asked.mismatch, chosen.mismatch);
  add("band_fraction", asked.band_fraction, chosen.band_fraction);
  add("transform_size", asked.transform_size, chosen.transform_size);
  if (!flags.empty()) log::info("to repeat this choice, replace `budget` by:{}", flags);
}

void check_unit_time(const Brief& brief, const Planned& planned) {
  const u32 units = planned.plan.search().unit_count;
  if (!brief.request.unit_seconds || units == brief.request.least_units) return;
  const DeviceSpeed speed =
      brief.sizes_units_here && planned.here ? *planned.here : brief.request.unit_device;
  const double each = planned.plan.seconds(speed) / units;
  if (each > 0.75 * *brief.request.unit_seconds || (brief.sizes_units_here && !planned.here))
    return;
  log::warning("`unit_time`: each unit takes only about {}, because {}", format_duration(each),
               units <= 4 ? "the search is cut into equal parts"
                          : "a longer one would list too many templates");
}

Planned new_plan(const SearchPhotons& source, const PlanRequest& request, const Target& target,
                 const Machine& machine, Observer& observer) {
  Brief brief = brief_of(request, target);
  brief.spent = machine.spent;
  brief.opening = machine.opening;
  Planned planned = choose_plan(source, brief, machine.backend, observer);
  planned.plan.set_id(search_id(request, target, planned.plan));
  if (request.box.has_regions()) return planned;
  if (request.budget) tell_how_to_repeat(request, planned.plan);
  check_unit_time(brief, planned);
  return planned;
}

Plan resumed_plan(const std::filesystem::path& folder, const SavedPlan& saved,
                  const SearchPhotons& source, const PlanRequest& request, const Target& target,
                  const Machine& machine, Observer& observer) {
  if (saved.scoring > kScoringVersion) {
    throw InputError("{}: it needs scoring version {}, and this spinseek knows only up to {}",
                     folder.string(), saved.scoring.value_or(0), kScoringVersion);
  }
  Plan plan = [&] {
    try {
      return choose_plan(source, brief_to_repeat(saved, request, target), machine.backend, observer)
          .plan;
    } catch (const InputError& error) {
      log::warning("{}", error.what());
      refuse_other_search(folder);
    }
  }();
  plan.set_id(search_id(request, target, plan));
  take_over(folder, saved, plan, observer);
  if (request.box.has_regions()) return plan;
  log::info(
      "keeping the plan in {}{}", folder.string(),
      request.budget
          ? ", so this searches no deeper whatever the `budget`; for that, choose another `out`"
          : "");
  return plan;
}

// Above half the clock's frequency, every signal is an alias of a slower one or of the clock.
void keep_below_clock(SearchRequest& request, const SearchPhotons& source,
                      const std::string& name) {
  const double step = source.structure().clock_step;
  Range& spins = request.box[kF0];
  const double highest = 0.5 / step / request.harmonics.front();
  if (step == 0 || spins.high <= highest) return;
  if (spins.low >= highest) {
    throw InputError(
        "{}: its times come in steps of {:.4g} s, which cannot show a spin over {:.4g} Hz", name,
        step, highest);
  }
  log::warning("{}: its times come in steps of {:.4g} s, so spins over {:.4g} Hz are left out",
               name, step, highest);
  request.limit_only({spins.low, highest});
  spins.high = highest;
}

void describe_method(const Plan& plan) {
  const Depth& depth = plan.depth();
  if (depth.comb_width < 1) {
    log::info("comb: only photons within {} of a whole number of orbits apart are paired",
              depth.comb_width);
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
  if (const PlannedCascade& cascade = plan.cascade(); !cascade.stages.empty()) {
    log::info("cascade: {} for every cell over S = {}, which is about one in {:.2g}",
              counted(cascade.stages.size(), "rung"), depth.entry, 1 / cascade.entry_share);
  }
}

}  // namespace

std::optional<DeviceSpeed> model_named(std::string_view device) {
  if (device == kThisDevice) return std::nullopt;
  return device == kCpuCore.name ? kCpuCore : kH100;
}

Source read_source(const PlanRequest& request, Observer& observer) {
  request.check();
  const TimingModel known = known_before(request.box);
  const std::optional<SavedPlan> saved = request.out ? read_saved_plan(*request.out) : std::nullopt;
  if (request.out &&
      (request.box.has_regions() ? saved.has_value() : has_regions_file(*request.out)))
    refuse_other_search(*request.out);
  const bool is_of_first_release = saved && !saved->scoring;
  if (request.out && is_of_first_release) {
    log::info("release 0.1 began the search in {}, so the photons are read by its rules",
              request.out->string());
  }
  const PhotonList list = load_photons(request.photons, known.position);
  stop_if_cancelled(observer);
  Target target = target_of(request.box, known, list,
                            is_of_first_release ? UnsteadyTerms::left_out : UnsteadyTerms::applied);
  warn_if_outside_span(list, target.known);
  SearchPhotons source(list, target.known, target.epoch);
  if (!is_of_first_release) keep_below_clock(target.request, source, list.name);
  if (request.scoring == 1U && !source.structure().aliases.empty()) {
    log::warning(
        "`scoring` 1 tries none of the aliases that these gaps make, so a pulsar may come out "
        "at one of them, and not at its spin");
  }
  return {list, std::move(target), std::move(source)};
}

Planned plan_for(const PlanRequest& request, const Target& target, const SearchPhotons& source,
                 const Machine& machine, Observer& observer) {
  const std::optional<SavedPlan> saved = request.out ? read_saved_plan(*request.out) : std::nullopt;
  if (request.out && saved) {
    return {resumed_plan(*request.out, *saved, source, request, target, machine, observer), {}};
  }
  return new_plan(source, request, target, machine, observer);
}

void describe(const Plan& plan, const DeviceSpeed& here) {
  const SearchInfo& search = plan.search();
  const SearchSummary& summary = search.summary;
  const BandLayout& layout = plan.layout();
  log::info("window {} s, epoch MJD {}, {:.0f} pairs of {} photons", summary.window_seconds,
            format_mjd(epoch_of(search)), layout.shape.pairs, summary.screened_photons);
  if (plan.scoring_version() > 1) {
    describe_method(plan);
  } else if (summary.screened_photons < summary.photons) {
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
            summary.trials, summary.trials < 1.5 ? "" : "s", format_duration(plan.seconds(here)));
  if (search.unit_count > 1) {
    const auto each = [&](const DeviceSpeed& speed) {
      return format_duration(plan.seconds(speed) / search.unit_count);
    };
    log::info("{} work units, each about {} here, {} on an H100, {} on one CPU core",
              search.unit_count, each(here), each(kH100), each(kCpuCore));
  }
  log::info("sensitivity (the pulsed fraction found 9 times in 10): {}",
            format_limit(upper_limit(search)));
}

}  // namespace spinseek
