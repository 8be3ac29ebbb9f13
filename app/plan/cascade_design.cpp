#include "app/plan/cascade_design.h"

#include <algorithm>
#include <cmath>

#include "app/follow_up/axes.h"
#include "app/space/stage_schedule.h"
#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

constexpr double kLastGrowth = 16;  // unless there is still a comb
constexpr double kLeastGrowth = 4;
constexpr double kLongestShareOfSpan = 0.25;
constexpr double kRmsPerStageWidth = 0.3;
// An axis is worth its time if the last stage would otherwise lose about so much of S.
constexpr double kLossWorthAnAxis = 0.15;
// Further axes make a stage slower, and let more noise through it. An H100 measured these.
constexpr double kSlownessOfFurtherAxes = 1.4;
constexpr double kSlownessWithAnOrbit = 2.25;
// A stage works out its rows anew for each template that has a candidate left, which takes as long
// as so many candidates do.
constexpr double kRowsInCandidates = 35;

Hold hold_of(const PlannedStage& stage, std::size_t wander_terms) {
  return {kRmsPerStageWidth * to_seconds(stage.window),
          stage.comb_width != 0 ? kRmsPerStageWidth * stage.comb_width * 0x1p-32 : 1, wander_terms};
}

std::vector<double> growths_for(const StageSchedule& schedule, double era_seconds) {
  std::vector<double> growths;
  bool had_comb = false;
  for (const double growth : kStageGrowths) {
    const PlannedStage stage = schedule.stage(growth, 0);
    const bool comb = stage.comb_width != 0;
    if (!comb && !had_comb) {
      if (growth > kLastGrowth || to_seconds(stage.window) > kLongestShareOfSpan * era_seconds)
        break;
      if (!growths.empty() && schedule.comb * growth < 1.2) continue;
    }
    growths.push_back(growth);
    had_comb = comb;
  }
  return growths;
}

// A stage keeps about so many of an era's photons in each crossing. It keeps fewer where they
// seldom have partners.
double photons_kept(const PlannedStage& stage, const SearchPhotons& source, double era_share) {
  constexpr double kShareOfSquares = 0.9;
  constexpr double kPartnersToKeepHalf = 0.9;
  const double photons = source.sweeps().heaviest(kShareOfSquares).photons;
  const double share_of_orbit = stage.comb_width != 0 ? stage.comb_width * 0x1p-32 * 2 / 3 : 1;
  const double partners =
      photons * share_of_orbit * to_seconds(stage.window) / source.span_seconds();
  return era_share * photons * partners / (partners + kPartnersToKeepHalf);
}

std::size_t column_count(const Box& box, const Depth& depth, const FurtherAxes& further) {
  return follow::columns_for(box, depth.comb < 1, further).size();
}

// The wander takes all the columns that the other axes leave.
FurtherAxes further_axes(const Box& box, const Depth& depth, const BandTotals& totals,
                         const DrawnPulsars& pulsars, const PlannedStage& last) {
  FurtherAxes further;
  further.eccentricity = !box[kEps1].fixed() || !box[kEps2].fixed();
  further.f2 = totals.f2_mismatch / 3 * std::pow(to_seconds(last.window) / depth.window, 2) >
               kLossWorthAnAxis;
  const bool orbits = box[kFb].high > 0;
  if (pulsars.typically_kept(hold_of(last, 0)) >
      (1 - kLossWorthAnAxis) * pulsars.typically_kept(hold_of(last, kWanderTerms)))
    return further;
  const std::size_t most = orbits ? SS_MAX_AXES : 2 * SS_PLAIN_AXES;
  further.wander_terms = kWanderTerms;
  while (column_count(box, depth, further) > most) --further.wander_terms;
  return further;
}

}  // namespace

Hold hold_of(const Depth& depth, const PairSums& sums) {
  const double rms = sums.width / std::sqrt(12);
  return {rms * depth.window, depth.comb < 1 ? rms * depth.comb : 1};
}

CascadeDesign plan_cascade(const SearchRequest& request, const SearchPhotons& source,
                           const Depth& depth, const PairSums& sums, const BandTotals& totals,
                           const DrawnPulsars& pulsars) {
  CascadeDesign cascade;
  cascade.last_hold = hold_of(depth, sums);
  // Noise makes a bucket bright in one search of ten.
  cascade.bright =
      to_level(std::max(noise_level(0.1 / totals.cells, sums.skewness), depth.cascade + 4));
  if (depth.cascade <= 0) return cascade;
  cascade.entry = to_level(depth.cascade);

  double going_on = chance_above(normal_sigmas(depth.cascade, sums.skewness));
  cascade.entry_share = going_on;
  const double share = era_share(depth.eras);
  const PhotonSweeps::Cut cut = source.sweeps().heaviest(kStagePhotonShare);
  const StageSchedule schedule{depth.window, depth.comb, depth.cascade};
  const std::vector<double> growths = growths_for(schedule, share * source.span_seconds());
  if (cut.photons < 2 || growths.empty()) return cascade;
  const FurtherAxes further = cascade.further =
      further_axes(request.box, depth, totals, pulsars, schedule.stage(growths.back(), 0));
  const std::size_t more_columns =
      column_count(request.box, depth, further) - column_count(request.box, depth, {});
  if (more_columns > 0)
    cascade.slowness = request.box[kFb].high > 0 ? kSlownessWithAnOrbit : kSlownessOfFurtherAxes;

  const double kept_by_screen = pulsars.typically_kept(cascade.last_hold);
  const double templates_per_cell = totals.templates / totals.cells;
  double rows_per_cell = 0;
  for (const double growth : growths) {
    const PlannedStage stage = schedule.stage(growth, cut.least_weight);
    const Hold hold = hold_of(stage, further.wander_terms);
    // The stages end before they would lose the pulsars that the screen lets in.
    const bool is_enough = growth > kLeastGrowth && cascade.last_hold.comb_orbits == 1;
    if (is_enough && pulsars.typically_kept(hold) < kLeastKeptByStages * kept_by_screen) break;
    const double stage_photons =
        photons_kept(stage, source, share) * stage_crossings(stage, cascade.stages.size());
    cascade.stages.push_back(stage);
    cascade.photons_per_cell += going_on * stage_photons;
    rows_per_cell += std::min(going_on, templates_per_cell) * stage_photons;
    cascade.all_stage_photons += stage_photons;
    going_on *= schedule.kept(growth);
    cascade.growth = growth;
    cascade.pass_share = going_on;
    cascade.last_hold = hold;
  }
  if (rows_per_cell > 0)
    cascade.slowness *= 1 + kRowsInCandidates * rows_per_cell / cascade.photons_per_cell;
  return cascade;
}

}  // namespace spinseek
