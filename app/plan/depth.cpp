#include "app/plan/depth.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "app/plan/plan.h"
#include "app/space/metric.h"
#include "base/error.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr double kLongestWindow = 0x1p24;
constexpr double kLongestDefaultWindow = 0x1p22;
constexpr double kShortestWindow = 0x1p-4;
// A typical pulsar should reach this S.
constexpr double kNeededS = 10;
constexpr std::size_t kFewestPhotons = 200;

struct Choice {
  std::optional<Depth> depth;
  double pulsed_fraction = std::numeric_limits<double>::infinity();
  double least_seconds = std::numeric_limits<double>::infinity();  // of all that were tried
};

double expected_s(const SearchPhotons& source, double window_seconds) {
  const double weight_unit = source.search().summary.largest_weight / SS_MAX_WEIGHT;
  const PairSample sample(source.photons(), to_ticks(window_seconds), 1);
  return std::numbers::sqrt2 * std::pow(kTypicalAmplitude * weight_unit, 2) *
         std::sqrt(sample.squared_weight());
}

// The shortest power of two in which a pulsar gives this S.
double window_for(const SearchPhotons& source, const SearchRequest& request, double s) {
  const double lowest_hertz =
      std::max(request.box[kF0].low * request.harmonics.front(), request.lowest_hertz);
  double window = kShortestWindow;
  while (window < std::min(kLongestNeededWindow, 2 * source.span_seconds()) &&
         (window * lowest_hertz < kFewestTurns || expected_s(source, window) < s)) {
    window *= 2;
  }
  return window;
}

// Tries ever fewer photons at one window. Returns whether any fitted in the time.
bool try_cuts(const SearchPhotons& source, const SearchRequest& request, const DepthLimits& limits,
              double window, const DeviceSpeed& speed, double seconds, Choice& choice) {
  constexpr double kGainWorthMoreTime = 0.99;
  Depth depth{window, limits.max_photons.value_or(SIZE_MAX),
              limits.max_pairs.value_or(Depth{}.max_pairs)};
  for (;;) {
    const Plan plan(source, request, depth);
    const SearchSummary& summary = plan.search().summary;
    const double time = plan.seconds(speed);
    choice.least_seconds = std::min(choice.least_seconds, time);
    if (time <= seconds) {
      if (summary.sensitivity.sinusoid < kGainWorthMoreTime * choice.pulsed_fraction) {
        choice.depth = depth;
        choice.pulsed_fraction = summary.sensitivity.sinusoid;
      }
      return true;
    }
    // Past a point the time is all in the transforms, and a cut saves nothing.
    const TaskShape& shape = plan.layout().shape;
    depth.max_photons = summary.screened_photons * std::size_t{3} / 4;
    if (limits.max_photons || depth.max_photons < kFewestPhotons || plan.kept_by_cut() < 0.3 ||
        TaskShape{shape.log2_cells, 0}.trial_seconds(speed) * summary.trials > 4 * seconds) {
      return false;
    }
  }
}

Choice best_within(const SearchPhotons& source, const SearchRequest& request,
                   const DepthLimits& limits, Range windows, const DeviceSpeed& speed,
                   double seconds) {
  if (limits.window_seconds) windows = {*limits.window_seconds, *limits.window_seconds};
  Choice choice;
  for (int step = 0;; ++step) {
    const double window = std::ldexp(windows.low * (1 + step % 4 / 4.0), step / 4);
    if (window > windows.high) break;
    try {
      if (!try_cuts(source, request, limits, window, speed, seconds, choice) && choice.depth) break;
    } catch (const InputError&) {
      // A longer window is past a limit too. If the shortest is, the user must hear of it.
      if (step == 0) throw;
      break;
    }
    if (window >= 2 * source.span_seconds() || choice.least_seconds > 4 * seconds) break;
  }
  return choice;
}

}  // namespace

Depth default_depth(const SearchPhotons& source, const SearchRequest& request,
                    const DepthLimits& limits) {
  const Depth needed{
      limits.window_seconds ? *limits.window_seconds : window_for(source, request, kNeededS),
      limits.max_photons.value_or(SIZE_MAX), limits.max_pairs.value_or(Depth{}.max_pairs)};
  if (limits.window_seconds) return needed;
  // How the work is divided must not change what is searched.
  SearchRequest whole = request;
  whole.least_units = 1;
  whole.unit_seconds.reset();
  return best_within(source, whole, limits, {needed.window_seconds, kLongestDefaultWindow},
                     kCuttingCpuCore, kDefaultCoreSeconds)
      .depth.value_or(needed);
}

Depth shallowest_depth(const SearchPhotons& source, const SearchRequest& request,
                       const DepthLimits& limits) {
  return {limits.window_seconds.value_or(
              std::min(window_for(source, request, 1), kLongestNeededWindow / 16)),
          limits.max_photons.value_or(SIZE_MAX), limits.max_pairs.value_or(Depth{}.max_pairs)};
}

Depth depth_within(const SearchPhotons& source, const SearchRequest& request,
                   const DepthLimits& limits, const DeviceSpeed& speed, double seconds) {
  const double shortest = shallowest_depth(source, request, limits).window_seconds;
  const Choice choice =
      best_within(source, request, limits, {shortest, kLongestWindow}, speed, seconds);
  if (!choice.depth) {
    throw InputError("`budget`: even the quickest useful search of this box takes {:.3g} s",
                     choice.least_seconds);
  }
  return *choice.depth;
}

}  // namespace spinseek
