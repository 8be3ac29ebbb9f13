// The part of the Tuner that makes whole plans of the depths that its estimates chose, and fits
// them to a time.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "app/plan/tuning.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/stop_point.h"

namespace spinseek {

// An estimate has only one patch of orbits, and so too many templates. A long search allows for
// that, and makes plans of the best few depths.
Plan Tuner::plan_for(const DeviceSpeed& speed, double seconds, unsigned threads) const {
  constexpr std::size_t kMostWalks = 16;
  constexpr std::size_t kMostRivals = 6;
  const std::size_t walks =
      is_long(seconds) ? kMostWalks : std::clamp<std::size_t>(threads, kFewestWalks, kMostWalks);
  if (!is_long(seconds) || request_.box[kFb].high == 0)
    return plan(best_for({speed, seconds}, walks).front());
  const double overestimate = seconds / plan(within(speed, seconds)).seconds(speed);
  const std::vector<Depth> depths =
      best_for({speed, seconds * std::clamp(overestimate, 1.0, 2.0)}, walks);
  const auto rivals = parallel_map(std::min(depths.size(), kMostRivals), [&](std::size_t i) {
    try {
      return std::optional(fitted(plan(depths[i]), speed, seconds));
    } catch (const InputError&) {
      if (i == 0) throw;
      return std::optional<Plan>();
    }
  });
  const auto loss = [&](const std::optional<Plan>& rival) {
    if (!rival) return std::numeric_limits<double>::infinity();
    const double over = std::max(std::log(rival->seconds(speed) / seconds), 0.0);
    return std::log(std::max(rival->typical_amplitude(), faintest_useful_)) +
           2 * kAmplitudePerTime * over;
  };
  return std::ranges::min_element(rivals, {}, loss)->value();
}

// An estimate samples only a few bands, so the window that it chose may pass a limit in another.
Plan Tuner::plan_within_limits(Depth depth) const {
  constexpr int kMostTries = 6;
  constexpr double kShorter = 0.8;
  for (int tries = 1;; ++tries) {
    try {
      return {source_, request_, depth};
    } catch (const PastLimit&) {
      if (given_.window || tries == kMostTries) throw;
      depth.window = to_three_digits(std::pow(kShorter, tries) * depth.window);
    }
  }
}

// A unit takes only a few of its candidates to H. Where the screen is already as deep as H can
// prove, a faint pulsar is lost there, so more units find more.
Plan Tuner::with_more_units(Plan plan, const DeviceSpeed& speed, double seconds,
                            double most_units) const {
  constexpr double kFileSeconds = 0.008;  // to store a unit and its result
  constexpr double kShareWorthKeeping = 0.75;
  constexpr double kFewestCellsInUnit = 1e4;
  const SearchInfo search = plan.search();
  if (request_.followed == 0 || plan.seconds(speed) > kShareWorthKeeping * seconds) return plan;
  const double each =
      kFileSeconds + unit_overhead_seconds(search.summary.photons * era_share(search.eras),
                                           request_, plan.layout().shape, speed);
  double units = std::min({search.unit_count + (seconds - plan.seconds(speed)) / each, most_units,
                           search.summary.cells / kFewestCellsInUnit});
  Depth depth = plan.depth();
  depth.transform_size = given_.transform_size.value_or(0);
  for (SearchRequest more = request_; units >= 2 * search.unit_count; units /= 2) {
    stop_point();
    more.least_units = static_cast<u64>(units);
    Plan divided(source_, more, depth);
    if (divided.seconds(speed) < 1.05 * seconds) return divided;
  }
  return plan;
}

Plan Tuner::plan(const Depth& depth) const {
  Plan plan = plan_within_limits(depth);
  if (const u64 size = plan.depth().transform_size; given_.transform_size.value_or(size) != size) {
    throw InputError("`transform_size`: 2^{} cells are too few for this comb",
                     std::countr_zero(depth.transform_size));
  }
  return plan;
}

Plan Tuner::fitted(const Plan& first, const DeviceSpeed& speed, double seconds) const {
  const int most_tries = is_long(seconds) ? 6 : 4;
  const double allowed_miss = is_long(seconds) ? 0.03 : request_.regions > 3 ? 0.15 : 0.075;
  const Range good_share{1 - allowed_miss, 1 + 0.7 * allowed_miss};
  std::optional<Plan> best;
  const auto miss = [&](const Plan& plan) {
    const double over = std::log(plan.seconds(speed) / seconds);
    return over > 0 ? 3 * over : -over;
  };
  Depth depth = first.depth();
  Range range = windows(depth.comb, depth.eras);
  for (int tries = 0; tries < most_tries; ++tries) {
    stop_point();
    Plan plan = tries == 0 ? first : this->plan(depth);
    if (plan.depth().window < depth.window) range.high = depth.window = plan.depth().window;
    const double share = plan.seconds(speed) / seconds;
    const bool deep_enough = share < 1 && (plan.is_deep_enough(faintest_useful_) ||
                                           plan.kept_by_cut() < 1.1 * kLeastKept);
    const bool too_few = share > 1 && plan.pairs() < 2 * kFewestPairs;
    if (!best || miss(plan) < miss(*best)) best.emplace(std::move(plan));
    (share > 1 ? range.high : range.low) = depth.window;
    if (good_share.holds(share) || deep_enough || too_few || range.high < 1.01 * range.low) break;
    const double next = depth.window * std::pow(good_share.middle() / share, 1.0 / 3.5);
    depth.window = to_three_digits(range.holds(next) ? next : std::sqrt(range.low * range.high));
  }
  return std::move(*best);
}

}  // namespace spinseek
