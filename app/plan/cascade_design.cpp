#include "app/plan/cascade_design.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/plan/sensitivity.h"
#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

// How much longer than the screen's a stage's window is, or how much wider its comb.
constexpr std::array kGrowths{1.0,  1.41, 2.0,  2.83,  4.0,   5.7,  8.0,
                              16.0, 32.0, 64.0, 128.0, 256.0, 512.0};
constexpr double kLastGrowth = 16;   // unless there is still a comb
constexpr double kEnoughGrowth = 6;  // for a pulsar to stand out in the last stage
constexpr double kMostHigherOrderMismatch = 3;
constexpr double kTypicalShareOfF2 = 0.4;
constexpr double kWidestComb = 0.55;
constexpr double kLongestShareOfSpan = 0.25;
// A stage takes the photons that hold this share of the sum of squared weights.
constexpr double kPhotonShare = 0.9;

Level to_level(double s) { return static_cast<Level>(std::lround(s * SS_LEVELS_PER_SIGMA)); }

// Fitted to injections at the limit, on real photon times, for the most found in a given time. A
// pulsar's S rises faster still, which leaves room for one that is unsteady.
double threshold_at(double growth, const Depth& depth) {
  const double octaves = std::log2(growth);
  return depth.cascade - (depth.comb < 1 ? 0.6 : 0.4) +
         std::min(octaves * (1.1 + 0.1 * octaves), 6.0);
}

// The share of the noise that a stage lets through.
double kept_at(double growth) { return 0.62 / std::sqrt(growth); }

}  // namespace

StagePhotonCuts::StagePhotonCuts(std::span<const Photon> photons) {
  for (const Photon& photon : photons) weights_.push_back(photon.weight);
  std::ranges::sort(weights_, std::greater());
  double sum = 0;
  for (const u32 weight : weights_) squares_.push_back(sum += std::pow(weight, 2));
}

StagePhotonCuts::Cut StagePhotonCuts::with_share(double share) const {
  const std::size_t last =
      std::ranges::lower_bound(squares_, share * squares_.back()) - squares_.begin();
  u32 least = weights_[std::clamp<std::size_t>(last, 1, weights_.size() - 1)];
  if (weights_.size() > kMaxStagePhotons) least = std::max(least, weights_[kMaxStagePhotons] + 1);
  const auto taken = std::ranges::upper_bound(weights_, least, std::greater()) - weights_.begin();
  return {least, static_cast<double>(taken)};
}

bool cascade_can_follow(const SearchRequest& request) {
  const Box& box = request.box;
  const double turns = box[kF0].high * std::ranges::max(request.harmonics) * box[kA1].high;
  const double speed = 2 * std::numbers::pi * box[kA1].high * box[kFb].high;
  return turns < 0x1p18 && turns * speed < 200 && turns * speed * speed < 0.1;
}

CascadeDesign plan_cascade(const SearchRequest& request, const StagePhotonCuts& photons,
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
  for (const double growth : kGrowths) {
    const double width = depth.comb * growth;
    const bool comb = width <= kWidestComb;
    const double window = depth.window * std::max(width, 1.0);
    const bool had_comb = !cascade.stages.empty() && cascade.stages.back().comb_width != 0;
    const StagePhotonCuts::Cut cut = photons.with_share(kPhotonShare);
    if (cut.photons < 2) break;
    // Stages do not free F2 or the eccentricity, so they end before those would lose a pulsar.
    const auto loses_too_much = [&](const SearchRequest& some) {
      return higher_order_mismatch(some, span_seconds, window, comb ? width : 1) >
             kMostHigherOrderMismatch;
    };
    if ((growth > 1 && loses_too_much(request)) ||
        (growth > kEnoughGrowth && !comb && !had_comb && loses_too_much(restless)))
      break;
    if (!comb && !had_comb) {
      if (growth > kLastGrowth || window > kLongestShareOfSpan * span_seconds) break;
      if (!cascade.stages.empty() && width < 1.2) continue;
    }
    cascade.stages.push_back({to_ticks(window),
                              comb ? static_cast<Turns>(std::min(width, 0.5) * 0x1p32) : 0,
                              cut.least_weight, to_level(threshold_at(growth, depth))});
    const double stage_photons = cut.photons * (comb ? 2 : 1);
    cascade.photons_per_cell += going_on * stage_photons;
    cascade.all_stage_photons += stage_photons;
    going_on *= kept_at(growth);
    cascade.growth = growth;
    cascade.pass_share = going_on;
  }
  return cascade;
}

}  // namespace spinseek
