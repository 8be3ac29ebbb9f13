#include "app/merge/regions.h"

#include <algorithm>
#include <set>

namespace spinseek {
namespace {

Candidate renumbered(Candidate candidate, u32 first_unit) {
  candidate.unit += first_unit;
  for (u32& unit : candidate.other_units) unit += first_unit;
  return candidate;
}

// Every spin of the box is in one region of the lowest harmonic, so the worst of those holds for
// all.
Sensitivity worst_sensitivity(const Findings& whole, bool if_steady) {
  constexpr double kNone = 100;
  Sensitivity worst;
  for (const RegionFindings& part : whole.regions) {
    if (part.region.harmonic != whole.search.harmonics.front()) continue;
    const Sensitivity own =
        part.search ? upper_limit(if_steady ? for_steady_pulsars(*part.search) : *part.search).whole
                    : Sensitivity{kNone, kNone, kNone};
    worst = {std::max(worst.sinusoid, own.sinusoid), std::max(worst.narrow, own.narrow),
             std::max(worst.double_peak, own.double_peak)};
  }
  return worst;
}

void widen_to_all_regions(Findings& whole) {
  SearchInfo& search = whole.search;
  std::set<u32> harmonics;
  search.summary.cells = search.summary.trials = 0;
  for (const RegionFindings& part : whole.regions) {
    search.box[kF0] = hull(search.box[kF0], part.region.f0);
    search.box[kF1] = hull(search.box[kF1], part.region.f1);
    harmonics.insert(part.region.harmonic);
    if (!part.search) continue;
    search.steady |= part.search->steady;
    search.f2 = hull(search.f2, part.search->f2);
    search.summary.cells += part.search->summary.cells;
    search.summary.trials += part.search->summary.trials;
  }
  search.harmonics = {harmonics.begin(), harmonics.end()};
  // If an earlier release planned some of the regions, the limit of all is for a perfect clock.
  search.summary.sensitivity = worst_sensitivity(whole, search.steady);
  search.summary.steady_sensitivity = worst_sensitivity(whole, true);
}

}  // namespace

Findings join_regions(u64 search_id, const std::vector<Region>& regions,
                      const std::vector<RegionPart>& parts) {
  Findings whole;
  u32 units = 0;
  const SearchInfo* coarsest = nullptr;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    RegionFindings& joined = whole.regions.emplace_back(RegionFindings{regions[i], units});
    if (i >= parts.size()) continue;
    const std::optional<Findings>& part = parts[i].findings;
    if (!part) {
      add_run(whole.missing, {units, units + parts[i].units - 1});
      units += parts[i].units;
      continue;
    }
    joined.search = part->search;
    joined.is_finished = part->missing.empty();
    joined.gives_limit = part->gives_limit();
    if (const Candidate* peak = part->unexplained()) joined.unexplained = renumbered(*peak, units);
    for (const Candidate& candidate : part->candidates)
      whole.candidates.push_back(renumbered(candidate, units));
    for (const UnitRun& run : part->missing)
      add_run(whole.missing, {units + run.first, units + run.last});
    units += part->search.unit_count;
    whole.followed_up = whole.followed_up || part->followed_up;
    if (coarsest == nullptr ||
        part->search.summary.window_seconds < coarsest->summary.window_seconds)
      coarsest = &part->search;
  }

  whole.search = *coarsest;
  whole.candidates = leaders_of(std::move(whole.candidates), whole.search.summary);
  if (!whole.candidates.empty())
    whole.search = SearchInfo(whole.search_of(whole.candidates.front()));
  whole.search.id = search_id;
  whole.search.unit_count = units;
  widen_to_all_regions(whole);
  if (whole.detected() || whole.unexplained() != nullptr) {
    for (RegionFindings& part : whole.regions) part.gives_limit = false;
  }
  return whole;
}

}  // namespace spinseek
