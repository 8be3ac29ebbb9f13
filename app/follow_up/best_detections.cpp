#include "app/follow_up/best_detections.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "app/follow_up/sidebands.h"
#include "app/follow_up/spins.h"
#include "app/follow_up/stretch.h"
#include "base/parallel.h"
#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

constexpr std::size_t kFromList = 3;
constexpr std::size_t kFromCascade = 3;
constexpr Effort kPatiently{6, 0.005};
constexpr double kLeastMinusLnP = 25;  // a detection with less gets no place in the result
constexpr double kSureMinusLnP = 300;  // one with more needs no search for its best stretch
// Noise that was picked from a large search stays under these.
constexpr double kSOverTheScreens = 10;
constexpr double kSOverTheCascades = 16;
constexpr double kMinusLnPOverNoise = 40;
// The search of a signal ends when this many stages in a row have under half its best -ln p,
// or under all of it while that may be noise.
constexpr u32 kMostPoorStages = 2;
// At one given frequency, noise hardly ever reaches this -ln p.
constexpr double kMinusLnPOfAHarmonic = 12;

// A signal with this S can afford to start below the screen's window, where a large F2 still leaves
// it one peak.
constexpr double kStrongS = 12;

// The comb widens first, and then the window grows.
std::vector<Reach> stages_of(const PreparedUnit& unit, Ticks span) {
  const Workload& screen = unit.workload;
  std::vector<Reach> stages;
  if (screen.comb.spacing != 0) {
    for (double width = screen.comb.width; width < 0x1.8p31; width *= std::numbers::sqrt2) {
      stages.push_back({screen.window, static_cast<Turns>(width), screen.comb.spacing});
    }
  } else if (!unit.search.f2.fixed()) {
    stages = {{screen.window / 4}, {screen.window / 2}};
  }
  const Ticks whole = 2 * span;
  for (Ticks window = screen.window; window < whole / 2;) {
    stages.push_back({window});
    window += window < 2 * screen.window && screen.comb.spacing == 0 ? window / 2 + 1 : window;
  }
  stages.push_back({whole});
  return stages;
}

Ranges loose_ranges(const Point& signal, const SearchInfo& search, Reach reach) {
  Ranges ranges = signal_ranges(parameters_of(signal), search);
  ranges[kF2] = hull(ranges[kF2], of_signals(search.f2, search));
  for (std::size_t term = kWander; const double bound : wander_bounds(search))
    ranges[term++] = {-bound, bound};
  if (search.box[kFb].high == 0) return ranges;
  for (const Parameter i : {kEps1, kEps2}) {
    if (ranges[i].fixed()) ranges[i] = hull(ranges[i], {-search.eccentricity, search.eccentricity});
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
  std::span<const Photon> photons;
  Point at{};
  Ticks first_window = 0;  // if it starts after the combs
  u32 poor_stages = 0;
  bool has_hopped = false;
  // The members that follow describe its best stage.
  Reach reach{};
  Summit best{};
  double minus_ln_p = 0;
};

std::vector<Watch> first_watches(const PreparedUnit& unit, const Peaks& peaks) {
  const double bright_s = static_cast<double>(unit.planned.bright) / SS_LEVELS_PER_SIGMA;
  std::vector<Watch> watches;
  // A peak is left out if it duplicates a watched one whose number is at least `least_rival`.
  const auto offer = [&](std::size_t number, std::size_t least_rival) {
    const Peak& peak = peaks.peak(static_cast<u32>(number));
    const auto duplicates = [&](const Watch& other) {
      return other.peak >= least_rival &&
             may_be_one_pulsar(peak.at, peaks.peak(other.peak).at, unit.search);
    };
    if (peak.s < peak.binned_s / 2 || std::ranges::any_of(watches, duplicates)) return;
    Watch& watch =
        watches.emplace_back(Watch{static_cast<u32>(number), unit.heavy, point_of(peak.at)});
    // A faint signal would be lost again at a shorter window than the cascade has brought it to.
    if (number < peaks.listed.size() || unit.planned.stages.back().comb_width != 0) return;
    watch.at = unit.after_cascade(peak);
    watch.first_window = unit.planned.stages.back().window / 2;
  };
  for (std::size_t i = 0; i < peaks.listed.size() && watches.size() < kFromList; ++i) {
    if (i == 0 || peaks.listed[i].binned_s >= bright_s) offer(i, 0);
  }
  const bool has_bright = !peaks.listed.empty() && peaks.listed.front().binned_s >= bright_s;
  const std::size_t most = watches.size() + kFromCascade;
  for (std::size_t i = 0; i < peaks.passed_cells.size() && watches.size() < most; ++i) {
    offer(peaks.listed.size() + i, has_bright ? 0 : peaks.listed.size());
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

double share_of(const Watch& watch, const PreparedUnit& unit) {
  return static_cast<double>(watch.photons.size()) / static_cast<double>(unit.heavy.size());
}

Ranges ranges_of_watch(const Watch& watch, const Point& at, const PreparedUnit& unit, Reach reach) {
  Ranges ranges = loose_ranges(at, unit.search, reach);
  const double noise_left = at[kFb] == 0 ? noise_in_part(share_of(watch, unit)) : 1;
  for (std::size_t term = kWander; term < kSidebands; ++term)
    ranges[term] = ranges[term].times(noise_left);
  return ranges;
}

BestDetection detection_of(const Watch& watch, const PreparedUnit& unit) {
  const Statistic statistic = Statistic::semicoherent(watch.photons, watch.reach, kTermCount);
  const double power = statistic.power(watch.best.score);
  const Point signal = with_whole_sidebands(watch.best.at, watch.reach.spacing);
  const Point start = spin_of(signal, statistic, unit.search);
  Ranges ranges = ranges_of_watch(watch, signal, unit, {});
  for (const Parameter i : {kF0, kF1, kF2}) ranges[i] = ranges[i].times(start[kF0] / signal[kF0]);
  const Statistic h = Statistic::coherent(watch.photons, SS_MAX_HARMONICS, kTermCount);
  // If it does not hold its phase throughout, a climb in H would only lead it astray.
  Summit spin{start, h.read(start).score};
  if (spin.score > power && signal[kF0] > 0) spin = climb(h, start, ranges, kPatiently);
  // Beyond their own photons, the polynomials would only mislead the fit.
  const double share = share_of(watch, unit);
  if (share < 1 || unit.search.eras > 1) std::fill_n(spin.at.begin() + kWander, kWanderTerms, 0);
  return {watch.peak,
          parameters_of(spin.at),
          WanderBasis(watch.photons).wander_of(wander_terms_of(spin.at), spin.at[kFb]),
          to_seconds(watch.reach.window),
          watch.minus_ln_p,
          power,
          spin.score,
          share};
}

// Takes watches of the same photons through ever longer windows.
void follow(std::span<Watch> watches, const PreparedUnit& unit, const Peaks& peaks,
            const std::function<void()>& alive) {
  if (watches.empty()) return;
  const SearchInfo& search = unit.search;
  const std::span<const Photon> photons = watches.front().photons;
  const bool is_stretch = photons.size() < unit.heavy.size();
  const auto goes_on = [](const Watch& watch) { return watch.poor_stages < kMostPoorStages; };
  for (const Reach reach : stages_of(unit, span_of(photons))) {
    const bool early = reach.window < unit.workload.window;
    const auto takes_part = [&](const Watch& watch) {
      if (!goes_on(watch) || (early && peaks.peak(watch.peak).s < kStrongS)) return false;
      return watch.first_window == 0 ||
             (reach.comb_width == 0 && reach.window >= watch.first_window);
    };
    if (std::ranges::none_of(watches, takes_part)) continue;
    const Statistic statistic = Statistic::semicoherent(photons, reach, kTermCount);
    parallel_for(watches.size(), [&](std::size_t i) {
      Watch& watch = watches[i];
      if (!takes_part(watch)) return;
      if (reach.comb_width == 0)
        watch.at = with_whole_sidebands(watch.at, unit.workload.comb.spacing);
      const Ranges ranges = ranges_of_watch(watch, watch.at, unit, reach);
      Summit summit = climb(statistic, watch.at, ranges, kPatiently);
      const bool hops = reach.comb_width == 0 && !early && !is_stretch &&
                        !search.box[kF0].fixed() && !std::exchange(watch.has_hopped, true);
      if (hops && summit.score > (watch.first_window > 0 ? kSOverTheCascades : kSOverTheScreens)) {
        const Sidebands sidebands(unit, reach.window, kTermCount, alive);
        if (const std::optional<Point> at = sidebands.better_place(summit.at, ranges)) {
          summit = std::ranges::max(summit, climb(statistic, *at, ranges, kPatiently), {},
                                    &Summit::score);
        }
      }
      const double minus_ln_p =
          statistic.minus_ln_p(summit.score) - (is_stretch ? kLogStretches : 0);
      const double least_good = watch.minus_ln_p / (watch.minus_ln_p > kMinusLnPOverNoise ? 2 : 1);
      watch.at = summit.at;
      watch.poor_stages = minus_ln_p < least_good ? watch.poor_stages + 1 : 0;
      if (minus_ln_p > watch.minus_ln_p)
        std::tie(watch.reach, watch.best, watch.minus_ln_p) = std::tuple(reach, summit, minus_ln_p);
      alive();
    });
  }
}

// A glitch leaves a signal in only a stretch of the photons. This follows it there from `start`,
// and again if its best place there shows another stretch.
Watch in_best_stretch(const Watch& start, const PreparedUnit& unit, const Peaks& peaks,
                      const std::function<void()>& alive) {
  constexpr int kMostRounds = 3;
  Watch best = start;
  Point at = start.at;
  Ticks window = std::max(start.first_window, unit.workload.window);
  for (int round = 0; round < kMostRounds; ++round) {
    std::fill_n(at.begin() + kWander, kWanderTerms, 0);
    const std::span<const Photon> stretch = best_stretch(unit.heavy, at, window);
    if (stretch.size() == unit.heavy.size() ||
        (stretch.data() == best.photons.data() && stretch.size() == best.photons.size()))
      break;
    Watch watch{start.peak, stretch, at, window};
    follow({&watch, 1}, unit, peaks, alive);
    if (!(watch.minus_ln_p > best.minus_ln_p)) break;
    best = watch;
    at = best.best.at;
    window = std::max(window, best.reach.window / 8);
  }
  return best;
}

}  // namespace

std::vector<BestDetection> best_detections_of(const PreparedUnit& unit, const Peaks& peaks,
                                              const std::function<void()>& alive) {
  if (unit.followed == 0) return {};
  const SearchInfo& search = unit.search;
  const std::vector<Watch> starts = first_watches(unit, peaks);
  std::vector<Watch> watches = starts;
  follow(watches, unit, peaks, alive);
  const bool may_glitch = !search.steady && !search.box[kF2].fixed() && search.box[kFb].fixed();
  parallel_for(watches.size(), [&](std::size_t i) {
    Watch& watch = watches[i];
    if (may_glitch && Range{kLeastMinusLnP * 0.7, kSureMinusLnP}.holds(watch.minus_ln_p)) {
      watch = std::ranges::max(watch, in_best_stretch(starts[i], unit, peaks, alive), {},
                               &Watch::minus_ln_p);
    }
  });
  std::erase_if(watches, [](const Watch& watch) { return !(watch.minus_ln_p >= kLeastMinusLnP); });
  return parallel_map(watches.size(),
                      [&](std::size_t i) { return detection_of(watches[i], unit); });
}

}  // namespace spinseek::follow
