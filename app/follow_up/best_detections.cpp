#include "app/follow_up/best_detections.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/follow_up/sidebands.h"
#include "app/follow_up/spins.h"
#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

constexpr std::size_t kFromList = 3;
constexpr std::size_t kFromCascade = 2;
constexpr Effort kPatiently{6, 0.005};
constexpr double kLeastMinusLnP = 25;  // a detection with less gets no place in the result
// The search of a signal ends when this many stages in a row have under half its best -ln p.
constexpr u32 kMostPoorStages = 2;
constexpr double kNodeDriftSeconds = 30;
// At one given frequency, noise hardly ever reaches this -ln p.
constexpr double kMinusLnPOfAHarmonic = 12;

// A signal with this S can afford to start below the screen's window, where a large F2 still leaves
// it one peak.
constexpr double kStrongS = 12;

// The comb widens first, and then the window grows.
std::vector<Reach> stages_of(const PreparedUnit& unit) {
  const Workload& screen = unit.workload;
  std::vector<Reach> stages;
  if (screen.comb.spacing != 0) {
    for (double width = screen.comb.width; width < 0x1.8p31; width *= std::numbers::sqrt2) {
      stages.push_back({screen.window, static_cast<Turns>(width), screen.comb.spacing});
    }
  } else if (!unit.search.f2.fixed()) {
    stages = {{screen.window / 4}, {screen.window / 2}};
  }
  const Ticks whole = 2 * span_of(unit.photons);
  for (Ticks window = screen.window; window < whole / 2;) {
    stages.push_back({window});
    window += window < 2 * screen.window && screen.comb.spacing == 0 ? window / 2 + 1 : window;
  }
  stages.push_back({whole});
  return stages;
}

Ranges loose_ranges(const Point& signal, const SearchInfo& search, Reach reach) {
  Ranges ranges = signal_ranges(parameters_of(signal), search);
  const Box& box = search.box;
  ranges[kF2] = search.f2.times(search.harmonics.front());
  for (const u32 harmonic : search.harmonics) {
    ranges[kF2] = hull(ranges[kF2], search.f2.times(harmonic));
  }
  if (box[kFb].high == 0) return ranges;
  ranges[kEps1] = ranges[kEps2] = {-search.eccentricity, search.eccentricity};
  if (!box[kFb].fixed() || !box[kTasc].fixed()) {
    const double farthest = search.summary.reach_seconds + std::abs(box[kTasc].middle()) + 1;
    double bound = kNodeDriftSeconds * box[kFb].high / farthest;
    for (const std::size_t term : {kFb1, kFb2, kFb3}) {
      bound *= static_cast<double>(term - kFb1 + 2) / farthest;
      ranges[term] = {-bound, bound};
    }
  }
  if (reach.comb_width != 0) ranges[kSidebands] = {-0x1p12, 0x1p12};
  return ranges;
}

Point with_whole_sidebands(Point at, Frequency spacing) {
  at[kF0] += std::round(at[kSidebands]) * to_hertz(spacing);
  at[kSidebands] = 0;
  return at;
}

struct Watch {
  u32 peak = 0;
  Point at{};
  u32 poor_stages = 0;
  // The members that follow describe its best stage.
  Reach reach{};
  Summit best{};
  double minus_ln_p = 0;
};

std::vector<Watch> first_watches(const PreparedUnit& unit, const Peaks& peaks) {
  const double bright_s = static_cast<double>(unit.planned.bright) / SS_LEVELS_PER_SIGMA;
  std::vector<Watch> watches;
  const auto offer = [&](std::size_t number) {
    const Peak& peak = peaks.peak(static_cast<u32>(number));
    const auto duplicates = [&](const Watch& other) {
      return may_be_one_pulsar(peak.at, parameters_of(other.at), unit.search);
    };
    if (peak.s < peak.binned_s / 2 || std::ranges::any_of(watches, duplicates)) return;
    watches.push_back({static_cast<u32>(number), point_of(peak.at)});
  };
  for (std::size_t i = 0; i < peaks.listed.size() && watches.size() < kFromList; ++i) {
    if (i == 0 || peaks.listed[i].binned_s >= bright_s) offer(i);
  }
  const std::size_t most = watches.size() + kFromCascade;
  for (std::size_t i = 0; i < peaks.passed_cells.size() && watches.size() < most; ++i) {
    offer(peaks.listed.size() + i);
  }
  return watches;
}

// The signal is a harmonic if a fraction of its frequency has power that it cannot explain.
Point spin_of(Point signal, const Statistic& statistic, const SearchInfo& search) {
  if (search.box[kF0].fixed())
    return at_ratio(signal, 1 / std::round(signal[kF0] / search.box[kF0].low));
  const auto has_power = [&](double ratio) {
    return statistic.minus_ln_p(statistic.read(at_ratio(signal, ratio)).score) >
           kMinusLnPOfAHarmonic;
  };
  for (const double prime : {2, 2, 3, 5}) {
    if (has_power(1 / prime) || has_power(1 + 1 / prime) ||
        (prime > 2 && has_power(1 - 1 / prime))) {
      signal = at_ratio(signal, 1 / prime);
    }
  }
  return signal;
}

BestDetection detection_of(const Watch& watch, const PreparedUnit& unit) {
  const Statistic statistic = Statistic::semicoherent(unit.photons, watch.reach, kTermCount);
  const Point spin =
      spin_of(with_whole_sidebands(watch.best.at, watch.reach.spacing), statistic, unit.search);
  return {watch.peak,
          parameters_of(spin),
          higher_order_of(spin),
          to_seconds(watch.reach.window),
          watch.minus_ln_p,
          statistic.power(watch.best.score),
          Statistic::coherent(unit.photons, SS_MAX_HARMONICS, kTermCount).read(spin).score};
}

}  // namespace

std::vector<BestDetection> best_detections_of(const PreparedUnit& unit, const Peaks& peaks,
                                              const std::function<void()>& alive) {
  if (unit.followed == 0) return {};
  const SearchInfo& search = unit.search;
  std::vector<Watch> watches = first_watches(unit, peaks);
  const auto goes_on = [](const Watch& watch) { return watch.poor_stages < kMostPoorStages; };
  bool hopped = search.box[kF0].fixed();
  for (const Reach reach : stages_of(unit)) {
    if (std::ranges::none_of(watches, goes_on)) break;
    const Statistic statistic = Statistic::semicoherent(unit.photons, reach, kTermCount);
    const bool early = reach.window < unit.workload.window;
    const bool hops = !hopped && reach.comb_width == 0 && !early;
    hopped |= hops;
    for (Watch& watch : watches) {
      if (!goes_on(watch) || (early && peaks.peak(watch.peak).s < kStrongS)) continue;
      if (reach.comb_width == 0)
        watch.at = with_whole_sidebands(watch.at, unit.workload.comb.spacing);
      const Ranges ranges = loose_ranges(watch.at, search, reach);
      Summit summit = climb(statistic, watch.at, ranges, kPatiently);
      if (hops && summit.score > 0.7 * statistic.clear_score()) {
        const Sidebands sidebands(unit, reach.window, kTermCount, alive);
        if (const std::optional<Point> at = sidebands.better_place(summit.at, ranges)) {
          summit = std::ranges::max(summit, climb(statistic, *at, ranges, kPatiently), {},
                                    &Summit::score);
        }
      }
      const double minus_ln_p = statistic.minus_ln_p(summit.score);
      watch.at = summit.at;
      watch.poor_stages = minus_ln_p < watch.minus_ln_p / 2 ? watch.poor_stages + 1 : 0;
      if (minus_ln_p > watch.minus_ln_p)
        watch = {watch.peak, summit.at, 0, reach, summit, minus_ln_p};
      alive();
    }
  }
  std::vector<BestDetection> best_detections;
  for (const Watch& watch : watches) {
    if (watch.minus_ln_p >= kLeastMinusLnP) best_detections.push_back(detection_of(watch, unit));
  }
  return best_detections;
}

}  // namespace spinseek::follow
