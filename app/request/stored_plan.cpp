#include "app/request/stored_plan.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/folder/output_folder.h"
#include "app/plan/tuning.h"
#include "app/request/search_id.h"
#include "app/unit/envelope.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCannotGoOn =
    "its missing units cannot be planned as deep as the others; 'merge' gives what those found";

// Warnings of damaged files are left to the run, which reads each of them again.
log::Scope silence() {
  return log::Scope([](log::Severity, std::string_view) {});
}

// A unit with no photons stands for a folder that has only results.
std::optional<WorkUnit> what_is_stored(const PlanFolder& plan) {
  const log::Scope quiet = silence();
  if (std::optional<WorkUnit> unit = any_unit_in(plan.path, plan.summary.id)) return unit;
  for (const fs::path& path : files_in(plan.path, ".result")) {
    if (const std::optional<Result> result = parse_if_whole(path, parse_result)) {
      WorkUnit blank;
      blank.search = result->search;
      return blank;
    }
  }
  return std::nullopt;
}

bool is_close(double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(a); }

// Fitted weights depend on the release that fitted them, and so do the photons that a cut on those
// weights leaves.
bool has_same_photons(const WorkUnit& stored, const Source& source) {
  const std::vector<Photon> theirs = all_photons(stored);
  const std::vector<Photon>& ours = source.photons.photons();
  const bool is_fitted = source.origin.weight_source == WeightSource::fit;
  if (!is_fitted && stored.search.summary.photons != ours.size()) return false;
  if (theirs.empty()) return true;
  const auto mean_weight = [](const std::vector<Photon>& photons) {
    double sum = 0;
    for (const Photon& photon : photons) sum += photon.weight;
    return sum / static_cast<double>(photons.size()) / SS_MAX_WEIGHT;
  };
  const std::vector<double> then = arrival_seconds(theirs);
  const std::vector<double> now = arrival_seconds(ours);
  return std::max(share_among(then, now, 1), share_among(now, then, 1)) > 0.9 &&
         (is_fitted || std::abs(mean_weight(theirs) - mean_weight(ours)) < 1e-4);
}

// The id of a plan of scoring 1 cannot be derived from the request, so the request is
// compared with what the plan's units and results say.
bool is_same_search(const WorkUnit& stored, const PlanSummary& summary, const PlanRequest& request,
                    const SearchRequest& box, const Source& source) {
  const SearchInfo& theirs = stored.search;
  const SearchInfo& ours = source.photons.search();
  Box searched = theirs.box;
  searched[kF0].high = std::min(
      searched[kF0].high, fastest_visible_spin(source.photons.structure(), box.harmonics.front()));
  Depth depth = with_given(kPlainDepth, summary.depth);
  depth.mismatch = theirs.summary.mismatch;
  const Frequency step = stored.workload.frequency_step;
  return std::ranges::equal(
             std::span(searched).first(kEps1), std::span(box.box).first(kEps1),
             [](Range a, Range b) { return is_close(a.low, b.low) && is_close(a.high, b.high); }) &&
         theirs.harmonics == box.harmonics && theirs.epoch_mjd == ours.epoch_mjd &&
         theirs.epoch_in_day == ours.epoch_in_day && is_close(theirs.ra_degrees, ours.ra_degrees) &&
         is_close(theirs.dec_degrees, ours.dec_degrees) &&
         depth.mismatch == request.box.depth.mismatch.value_or(kPlainDepth.mismatch) &&
         request.box.depth.window.value_or(depth.window) == depth.window &&
         request.box.depth.comb.value_or(1) == 1 && request.box.depth.cascade.value_or(0) == 0 &&
         request.least_units() <= summary.units &&
         (step == 0 ||
          (step == lag_axis(box, depth).frequency_step && stored.followed == box.followed)) &&
         has_same_photons(stored, source);
}

void check_same_search(const PlanFolder& plan, const PlanRequest& request, const Target& target,
                       const Source& source) {
  const PlanSummary& summary = plan.summary;
  if (summary.scoring > 1) {
    const Depth stored = with_given(kPlainDepth, summary.depth);
    const auto gives_id = [&](const PlanRequest& asked) {
      return std::ranges::all_of(std::array{stored, with_given(stored, request.box.depth)},
                                 [&](const Depth& depth) {
                                   return search_id(asked, target, source.fingerprint, depth,
                                                    summary.units, summary.scoring) == summary.id;
                                 });
    };
    // The planner may have chosen the number of units too.
    PlanRequest divided = request;
    if (request.chooses_units()) divided.units = static_cast<int>(summary.units);
    if (gives_id(request) || gives_id(divided)) return;
  } else if (const std::optional<WorkUnit> stored = what_is_stored(plan);
             stored && is_same_search(*stored, summary, request, target.request, source)) {
    log::info("{}: an earlier release began this search, so its photons and weights are kept",
              plan.path.string());
    return;
  }
  throw OtherSearch(plan.path);
}

// New units carry the stored record of the search, so that their results merge with the others.
void continue_search(PlanUnits& units, const PlanSummary& summary,
                     const std::optional<WorkUnit>& stored) {
  if (stored) units.blank.search = stored->search;
  units.blank.search.id = summary.id;
  units.blank.search.unit_count = summary.units;
}

// The numbers of some missing units, and the signal frequencies that may be left to them.
struct Gap {
  std::vector<u32> numbers{};
  Range hertz{0, std::numeric_limits<double>::infinity()};
};

// Units take their trials in order of frequency. So what lies between two stored units is within
// the last band of the one and the first band of the other.
std::vector<Gap> gaps_in(const PlanFolder& plan) {
  const log::Scope quiet = silence();
  std::vector<Gap> gaps(1);
  for (u32 number = 0; number < plan.summary.units; ++number) {
    if (const std::optional<WorkUnit> unit = plan.stored_unit(number)) {
      const Workload& screen = unit->workload;
      const Band& first = screen.bands.front();
      const Band& last = screen.bands.back();
      gaps.back().hertz.high = to_hertz(screen.frequency(first, first.end_cell - 1));
      gaps.emplace_back().hertz.low = to_hertz(screen.frequency(last, last.first_cell));
    } else if (!plan.stored_result(number)) {
      gaps.back().numbers.push_back(number);
    }
  }
  std::erase_if(gaps, [](const Gap& gap) { return gap.numbers.empty(); });
  return gaps;
}

// The search's limits are those of its stored record, so the new units must be at least as deep.
Plan plan_as_deep(const Sensitivity& stated, PlanSummary summary, const SearchRequest& box,
                  const SearchPhotons& photons) {
  constexpr double kTolerance = 1.02;
  for (GivenDepth& depth = summary.depth;;) {
    Plan plan = plan_again(summary, box, photons);
    const Sensitivity& reached = plan.search().summary.sensitivity;
    if (reached.sinusoid <= kTolerance * stated.sinusoid) return plan;
    depth.max_pairs = kPlainDepth.max_pairs;
    depth.mismatch = plan.depth().mismatch / 2;
    if (plan.depth().mismatch < 0.1) {
      throw InputError(kCannotGoOn);
    }
  }
}

void restore_units(PlanFolder& plan, const SearchRequest& box, const Source& source) {
  const std::optional<WorkUnit> stored = what_is_stored(plan);
  const bool has_photons = stored && !stored->workload.photons.empty();
  const SearchPhotons photons =
      has_photons ? SearchPhotons(stored->search, all_photons(*stored)) : source.photons;
  // The stored photons come first, since this release may barycentre or weigh them otherwise.
  for (const SearchPhotons* planned : {&photons, &source.photons}) {
    PlanUnits& whole = plan.units.emplace(plan_again(plan.summary, box, *planned).units());
    continue_search(whole, plan.summary, stored);
    if (has_photons) {
      whole.blank.workload.photons = stored->workload.photons;
      whole.blank.faint_photons = stored->faint_photons;
    }
    if (!stored || matches_its_files(plan)) return;
  }
  plan.units.reset();
  u64 count = 0;
  for (const auto& [numbers, hertz] : gaps_in(plan)) {
    if (stored->search.eras > 1) throw InputError(kCannotGoOn);
    SearchRequest rest = box;
    rest.lowest_hertz = std::max(rest.lowest_hertz, hertz.low);
    rest.highest_hertz = hertz.high;
    PlanSummary as_one = plan.summary;
    as_one.units = 1;
    PlanUnits trials =
        plan_as_deep(stored->search.summary.sensitivity, as_one, rest, photons).units();
    continue_search(trials, plan.summary, stored);
    count += numbers.size();
    const auto bytes =
        static_cast<double>(format_work_unit(trials.part(0, numbers.size(), 0)).size());
    check_space(plan.path, bytes_on_disk(count, bytes), "'merge' gives what has been found");
    plan.replacements.push_back({std::move(trials), numbers});
  }
  if (count == 0) return;
  log::info("{}: {} cannot be made as before, so new ones screen what the others leave",
            plan.path.string(), counted(count, "work unit"));
}

}  // namespace

PlanFolder load_plan(const fs::path& folder, PlanSummary summary, const PlanRequest& request,
                     const Target& target, const Source& source) {
  // A plan of scoring 1 or 2 does not say this.
  if (!summary.depth.oversample) summary.depth.oversample = request.box.depth.oversample;
  PlanFolder plan{folder, summary};
  check_same_search(plan, request, target, source);
  if (std::optional<PlanFile> file = read_plan_file(folder)) {
    if (file->first_unit.search.id != summary.id) throw OtherSearch(folder);
    plan.units = std::move(file->units);
  } else {
    restore_units(plan, target.request, source);
  }
  return plan;
}

Plan plan_again(const PlanSummary& summary, SearchRequest box, const SearchPhotons& photons) {
  box.least_units = summary.units;
  if (summary.scoring < 3) {  // Its screen had only steady spins in circular orbits.
    box.steady = true;
    box.f2 = std::nullopt;
    box.box[kF2] = box.box[kEps1] = box.box[kEps2] = {};
  }
  const Tuner tuner(photons, box, summary.depth);
  return tuner.plan(tuner.default_depth());
}

bool matches_its_files(const PlanFolder& plan) {
  const log::Scope quiet = silence();
  const auto is_made = [&](u32 number, u64 id) {
    return number < plan.summary.units && plan.units.value().unit(number).id == id;
  };
  const auto unit_matches = [&](const fs::path& path) {
    const std::optional<WorkUnit> unit = parse_if_whole(path, parse_work_unit);
    return !unit || is_made(unit->number, unit->id);
  };
  const auto result_matches = [&](const fs::path& path) {
    const std::optional<Result> result = parse_if_whole(path, parse_result);
    return !result || is_made(result->unit_number, result->unit_id);
  };
  return std::ranges::all_of(files_in(plan.path, ".wu"), unit_matches) &&
         std::ranges::all_of(files_in(plan.path, ".result"), result_matches);
}

}  // namespace spinseek
