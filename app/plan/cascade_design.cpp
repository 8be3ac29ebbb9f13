#include "app/plan/cascade_design.h"

#include <algorithm>
#include <cmath>

#include "app/plan/sensitivity.h"
#include "app/space/stage_schedule.h"
#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

constexpr double kLastGrowth = 16;   // unless there is still a comb
constexpr double kEnoughGrowth = 6;  // for a pulsar to stand out in the last stage
constexpr double kMostHigherOrderMismatch = 3;
constexpr double kTypicalShareOfF2 = 0.4;
constexpr double kLongestShareOfSpan = 0.25;

}  // namespace

CascadeDesign plan_cascade(const SearchRequest& request, const PhotonSweeps& photons,
                           double span_seconds, const Depth& depth, const PairSums& sums,
                           double cells) {
  CascadeDesign cascade;
  // Noise makes a bucket bright in one search of ten.
  cascade.bright = to_level(std::max(noise_level(0.1 / cells, sums.skewness), depth.cascade + 4));
  if (depth.cascade <= 0) return cascade;
  cascade.entry = to_level(depth.cascade);

  SearchRequest restless = request;
  restless.f2 = request.f2_to_free().times(kTypicalShareOfF2);
  double going_on = chance_above(normal_sigmas(depth.cascade, sums.skewness));
  cascade.entry_share = going_on;
  const PhotonSweeps::Cut cut = photons.heaviest(kStagePhotonShare);
  if (cut.photons < 2) return cascade;
  const StageSchedule schedule{depth.window, depth.comb, depth.cascade};
  for (const double growth : kStageGrowths) {
    const PlannedStage stage = schedule.stage(growth, cut.least_weight);
    const double width = depth.comb * growth;
    const bool comb = stage.comb_width != 0;
    const double window = to_seconds(stage.window);
    const bool had_comb = !cascade.stages.empty() && cascade.stages.back().comb_width != 0;
    // Stages do not free F2 or the eccentricity, so they end before those would lose a pulsar.
    const auto loses_too_much = [&](const SearchRequest& some) {
      return higher_order_mismatch(some, span_seconds, window, comb ? width : 1) >
             kMostHigherOrderMismatch;
    };
    if ((!cascade.stages.empty() && loses_too_much(request)) ||
        (growth > kEnoughGrowth && !comb && !had_comb && loses_too_much(restless)))
      break;
    if (!comb && !had_comb) {
      if (growth > kLastGrowth || window > kLongestShareOfSpan * span_seconds) break;
      if (!cascade.stages.empty() && width < 1.2) continue;
    }
    const double stage_photons = cut.photons * stage_crossings(stage, cascade.stages.size());
    cascade.stages.push_back(stage);
    cascade.photons_per_cell += going_on * stage_photons;
    cascade.all_stage_photons += stage_photons;
    going_on *= schedule.kept(growth);
    cascade.growth = growth;
    cascade.pass_share = going_on;
  }
  return cascade;
}

}  // namespace spinseek
