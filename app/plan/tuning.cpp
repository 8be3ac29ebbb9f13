#include "app/plan/tuning.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "app/plan/sensitivity.h"
#include "app/statistics/distributions.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Range kWindows{0x1p-4, 0x1p25};
// The peak at zero frequency has sidelobes, which are faint only this many cells from it.
constexpr double kFewestTurns = 1000;
constexpr double kFewestOrbits = 8;  // in a comb's window
constexpr Range kUsefulCombs{1.0 / 700, 0.36};
constexpr Range kPairs{4000, 1.2e7};
// Planning lists a plan's pairs several times, and each unit does so again.
constexpr double kPlannedPairSeconds = 8e-7;
constexpr Range kEntryShares{1e-7, 1e-3};
constexpr Range kUsefulMismatches{0.2, 2};
constexpr Range kUsefulOversampling{1.05, 1.8};
constexpr Range kUsefulBandFractions{0.39, 0.9};
// A cell that passes the cascade goes through the host, and many of them make jobs short.
constexpr double kPassedCellSeconds = 1e-6;
constexpr double kShareNotWorthSaving = 0.2;  // of a budget
constexpr double kGridStep = 1.19;
constexpr std::size_t kSettingAxes = 8;
constexpr std::array<u32, 7> kUsefulEras{1, 2, 3, 5, 7, 11, 15};

}  // namespace

double Tuner::to_three_digits(double value) { return std::stod(fmt::format("{:.3g}", value)); }

Tuner::Tuner(const SearchPhotons& source, SearchRequest request, GivenDepth given)
    : source_(source),
      request_(std::move(request)),
      given_(given),
      pairs_(source, request_.max_photons, request_.lowest_signal()) {
  const bool may_cascade = request_.followed > 0;
  if (given_.cascade > 0.0 && !may_cascade) {
    throw InputError("`cascade`: it needs a `follow_up` of at least 1");
  }
  if (!may_cascade || source.sweeps().heaviest(1).photons < 2) given_.cascade = 0;
  if (given_.comb.value_or(1) < 1 && !may_comb()) {
    throw InputError("`comb`: it needs an orbit, a range of `f0`, and the cascade");
  }
  if (!may_comb()) given_.comb = 1;
  if (!may_have(given_.eras.value_or(1))) {
    throw InputError("`eras`: {}", request_.box[kFb].fixed()
                                       ? "the photons are spread too unevenly in time for so many"
                                       : "they need an orbit's period to be known exactly");
  }

  SearchInfo search = search_of(source, request_, 1);
  search.summary.log_coherent_trials =
      log_coherent_trials(source.sweeps(), search) + std::log(request_.regions);
  // Well below what is significant, a deeper screen finds nothing more.
  faintest_useful_ = 0.9 * DetectionModel(source.photons(), search).significant_amplitude();
}

bool Tuner::may_comb() const {
  return request_.box[kA1].high > 0 && !request_.box[kF0].fixed() && given_.cascade != 0.0;
}

// Eras must be much alike, since they share their bands and their sensitivity. They would not if
// the orbit's period were searched.
bool Tuner::may_have(u32 eras) const {
  constexpr double kLeastOfMeanWeight = 0.6;
  return eras == 1 || (request_.box[kFb].fixed() && source_.sweeps().sparsest_of(eras).second >
                                                        kLeastOfMeanWeight * era_share(eras));
}

Range Tuner::windows(double comb_width, double eras) const {
  if (given_.window) return {*given_.window, *given_.window};
  const double longest = std::min(
      kWindows.high, 2 * era_share(static_cast<u32>(eras)) * source_.span_seconds() + kWindows.low);
  double shortest =
      std::max(kWindows.low, kFewestTurns / std::max(request_.lowest_signal(), 1e-3) / comb_width);
  if (comb_width < 1) shortest = std::max(shortest, kFewestOrbits / request_.box[kFb].low);
  return {std::min(shortest, longest), longest};
}

Tuner::Settings Tuner::first_settings(const DeviceSpeed& speed) const {
  const bool on_gpu = speed.is_gpu;
  const Depth plain = with_given(kPlainDepth, given_);
  return {.window = 0x1p18,
          .comb = plain.comb,
          .cascade = on_gpu ? 1e-5 : 1e-4,
          .max_pairs = std::min<double>(1e5, plain.max_pairs),
          .mismatch = plain.mismatch,
          .oversample = plain.oversample,
          .band_fraction = plain.band_fraction,
          .taps = static_cast<double>(plain.taps),
          .eras = static_cast<double>(plain.eras),
          .transform_size = static_cast<double>(
              given_.transform_size.value_or(1U << (on_gpu ? speed.most_log2_cells : 21)))};
}

std::vector<Tuner::Settings> Tuner::neighbours(const Settings& settings, std::size_t axis,
                                               const DeviceSpeed& speed) const {
  std::vector<Settings> found;
  const auto add = [&](double Settings::*member, double value, Range range) {
    if (range.holds(value)) found.emplace_back(settings).*member = value;
  };
  for (const double way : {-1.0, 1.0}) {
    if (axis == 0 && !given_.comb) {
      const double width = settings.comb;
      add(&Settings::comb, width == 1 ? 0.125 * std::pow(2, way) : width * std::pow(1.41, way),
          kUsefulCombs);
      if (width == 1) add(&Settings::comb, std::pow(2, way - 7), kUsefulCombs);
    } else if (axis == 1 && !given_.max_pairs) {
      add(&Settings::max_pairs, settings.max_pairs * std::pow(1.5, way), kPairs);
    } else if (axis == 2 && !given_.cascade) {
      add(&Settings::cascade, settings.cascade * std::pow(2, way), kEntryShares);
    } else if (axis == 3 && !given_.mismatch) {
      add(&Settings::mismatch, settings.mismatch * std::pow(kGridStep, way), kUsefulMismatches);
    } else if (axis == 4 && !given_.transform_size) {
      add(&Settings::transform_size, settings.transform_size * std::pow(2, way),
          {1 << kMinLog2Cells, std::exp2(speed.most_log2_cells)});
    } else if (axis == 5 && !given_.band_fraction) {
      add(&Settings::band_fraction, settings.band_fraction * std::pow(kGridStep, way),
          kUsefulBandFractions);
    } else if (axis == 6 && !given_.oversample) {
      add(&Settings::oversample, settings.oversample * std::pow(kGridStep, way / 1.5),
          kUsefulOversampling);
    } else if (axis == 7 && !given_.eras &&
               DrawnPulsars(request_, source_.span_seconds(), 1).may_glitch()) {
      const auto* now = std::ranges::find(kUsefulEras, settings.eras);
      // The next but one is tried too, since two eras seldom gain anything.
      for (const double far : {1, 2}) {
        const auto place =
            static_cast<std::size_t>(now - kUsefulEras.data() + std::lround(far * way));
        if (place < kUsefulEras.size() && may_have(kUsefulEras[place]))
          add(&Settings::eras, kUsefulEras[place], {1, kMaxEras});
      }
    }
  }
  return found;
}

Tuner::Estimate Tuner::estimate(const Settings& settings, const DeviceSpeed& speed) const {
  Depth depth = with_given({.window = to_three_digits(settings.window),
                            .comb = to_three_digits(settings.comb),
                            .max_pairs = static_cast<u64>(to_three_digits(settings.max_pairs)),
                            .mismatch = to_three_digits(settings.mismatch),
                            .oversample = to_three_digits(settings.oversample),
                            .band_fraction = to_three_digits(settings.band_fraction),
                            .taps = static_cast<u32>(settings.taps),
                            .eras = static_cast<u32>(settings.eras)},
                           given_);
  const PairSums sums = pairs_.sums(depth).in_one_of(depth.eras);
  if (sums.strength == 0) return {depth, 0, kInfinity};
  depth.cascade =
      given_.cascade.value_or(to_three_digits(noise_level(settings.cascade, sums.skewness)));

  const SearchRequest& request = request_;
  const Workload axis = lag_axis(request, depth);
  const PairSample sample = source_.sweeps().in_one_of(depth.eras, pairs_.sample(axis, sums));
  if (sample.squared_weight() == 0) return {depth, 0, kInfinity};
  TaskShape shape{static_cast<u32>(std::ilogb(settings.transform_size)), sums.count * depth.taps};
  try {
    const TemplateSpace space(request, depth, sample, source_.span_seconds(), 1);
    // A comb saves none of the orbits that a file lists.
    if (space.tiling()->rows > 0 && depth.comb < 1 && !given_.comb) {
      return {depth, kInfinity, 0, 1, kInfinity};
    }
    const BandTotals totals = estimate_bands(request, depth, space, axis, shape);
    depth.transform_size = u64{1} << shape.log2_cells;
    const DrawnPulsars pulsars(request, source_.span_seconds(), depth.eras);
    const CascadeDesign cascade = plan_cascade(request, source_, depth, sums, totals, pulsars);
    const bool orbits = request.box[kFb].high > 0;
    double seconds =
        shape.screen_seconds(speed, totals.templates, totals.trials) +
        shape.cascade_seconds(speed, totals.trials,
                              totals.cells * cascade.photons_per_cell * cascade.slowness, orbits);
    seconds += kPassedCellSeconds * cascade.pass_share * totals.cells;
    const double share = era_share(depth.eras);
    const double overhead = unit_overhead_seconds(
        share * static_cast<double>(source_.photons().size()), request, shape, speed);
    const double units =
        std::max<double>(std::max<u64>(request.least_units, depth.eras),
                         request.unit_seconds ? seconds / *request.unit_seconds : 0);
    const double fixed = units * overhead + kPlannedPairSeconds * sums.count / share;
    const Prospects prospects{sums, totals, depth, units * request.followed, cascade, pulsars};
    return {depth,
            seconds + fixed,
            DetectionModel::typical_amplitude(prospects),
            sums.kept,
            sums.count,
            pulsars.strain(hold_of(depth, sums)),
            fixed,
            faintest_useful_ / std::sqrt(share),
            hold_of(depth, sums)};
  } catch (const InputError&) {  // it is past a limit, which a Plan will name
    return {depth, kInfinity, 0, 1, kInfinity};
  }
}

// Brackets the window at which the goal is just met. Both sides change about as powers of it.
std::pair<Tuner::Estimate, double> Tuner::meet(Settings settings, const Goal& goal) const {
  constexpr int kMostTries = 12;
  constexpr double kNearEnough = 0.06;
  // Over 0 if the window is too long.
  const auto excess = [&](const Estimate& tried) {
    const double in_time = goal.seconds > 0 ? std::log(tried.seconds / goal.seconds) : -kInfinity;
    const double over =
        std::max({in_time, std::log(tried.needed / tried.amplitude) / kAmplitudePerTime,
                  6 * std::log(kLeastKept / tried.kept),
                  3 * std::log(std::max(tried.strain, 0.0) / kMostStrain)});
    return std::clamp(std::min(over, 3 * std::log(tried.pairs / kFewestPairs)), -30.0, 30.0);
  };
  Range range = windows(settings.comb, settings.eras);
  const Range allowed = range;
  double& window = settings.window;
  window = std::clamp(window, range.low, range.high);
  Estimate tried;
  for (int tries = 0; tries < kMostTries; ++tries) {
    stop_point();
    tried = estimate(settings, goal.speed);
    const double over = excess(tried);
    (over > 0 ? range.high : range.low) = window;
    if (std::abs(over) < kNearEnough || range.high < 1.01 * range.low) break;
    window = std::clamp(window * std::exp(-over / 3), allowed.low, allowed.high);
    const bool untried_edge = window == (over > 0 ? range.low : range.high) &&
                              (window == allowed.low || window == allowed.high);
    if (!untried_edge && !(range.low < window && window < range.high))
      window = std::sqrt(range.low * range.high);
  }

  // What is left of a miss counts at its usual price; time beyond the goal's counts far more.
  const double log_amplitude = std::log(std::max(tried.amplitude, tried.needed));
  const double log_seconds = std::log(tried.seconds);
  if (!std::isfinite(log_amplitude + log_seconds)) return {tried, kInfinity};
  if (goal.seconds == 0) return {tried, log_amplitude + kAmplitudePerTime * log_seconds};
  const double over = log_seconds - std::log(goal.seconds);
  const double priced = tried.amplitude < 1.02 * tried.needed
                            ? std::max(over, std::log(kShareNotWorthSaving))
                            : std::max(over, -2 * kNearEnough);
  return {tried,
          log_amplitude + kAmplitudePerTime * priced + std::max(over - 2 * kNearEnough, 0.0)};
}

// Walks along one setting at a time, for as long as that gains anything.
std::pair<Tuner::Estimate, double> Tuner::descend(Settings settings, const Goal& goal) const {
  constexpr double kWorthAChange = 5e-4;
  auto [best, least_loss] = meet(settings, goal);
  for (std::size_t axis = 0, unchanged = 0; unchanged < kSettingAxes;) {
    const Settings from = settings;
    const double area = best.depth.window * from.comb;
    bool changed = false;
    std::vector<Settings> next = neighbours(from, axis, goal.speed);
    for (Settings& each : next) each.window = area / each.comb;
    const auto met = parallel_map(next.size(), [&](std::size_t i) { return meet(next[i], goal); });
    for (std::size_t i = 0; i < next.size(); ++i) {
      const auto& [tried, loss] = met[i];
      if (!(loss < least_loss - kWorthAChange)) continue;
      std::tie(settings, best, least_loss) = std::tuple(next[i], tried, loss);
      changed = true;
    }
    unchanged = changed ? 0 : unchanged + 1;
    if (!changed) axis = (axis + 1) % kSettingAxes;
  }
  return {best, least_loss};
}

// The first two walks differ in their taps. With one tap the edges of a band are weak, so that walk
// starts with narrower bands. The others start from points that are spread evenly around those.
Tuner::Settings Tuner::start_of(std::size_t walk, const DeviceSpeed& speed) const {
  Settings start = first_settings(speed);
  start.taps = given_.taps.value_or(walk % 4 == 0 ? 1 : 2);
  start.band_fraction = given_.band_fraction.value_or(start.taps == 1 ? 0.565 : 0.85);
  if (walk < kFewestWalks) return start;
  const auto vary = [walk](double& setting, bool is_given, Range range, int prime) {
    const double place = std::fmod(static_cast<double>(walk) * std::sqrt(prime), 1);
    if (!is_given) setting = range.low * std::pow(range.high / range.low, place);
  };
  vary(start.mismatch, given_.mismatch.has_value(), {0.4, 1.2}, 2);
  vary(start.oversample, given_.oversample.has_value(), {1.15, 1.6}, 3);
  vary(start.comb, given_.comb.has_value(), {0.004, 0.12}, 5);
  vary(start.max_pairs, given_.max_pairs.has_value(), {3e4, 2e5}, 7);
  vary(start.cascade, given_.cascade.has_value(), {3e-6, 1e-4}, 11);
  if (!given_.transform_size) start.transform_size /= 1 << walk % 3;
  return start;
}

// Grids have whole numbers of steps, so a walk can end in a dip. This gives the ends of several,
// the best first.
std::vector<Depth> Tuner::best_for(const Goal& goal, std::size_t walks) const {
  auto ends = parallel_map(
      walks, [&](std::size_t walk) { return descend(start_of(walk, goal.speed), goal); });
  std::ranges::stable_sort(ends, {}, &std::pair<Estimate, double>::second);
  std::vector<Depth> depths;
  for (const auto& [estimate, loss] : ends) {
    if (depths.empty() || std::isfinite(loss)) depths.push_back(estimate.depth);
  }
  return depths;
}

Depth Tuner::within(const DeviceSpeed& speed, double seconds) const {
  return best_for({speed, seconds}).front();
}

Tuner::Outlook Tuner::outlook(const Depth& like, double window, const DeviceSpeed& speed) const {
  Settings settings = first_settings(speed);
  if (windows(like.comb, settings.eras).holds(window)) settings.comb = like.comb;
  if (!windows(settings.comb, settings.eras).holds(window)) return {};
  settings.max_pairs = std::max(settings.max_pairs, static_cast<double>(like.max_pairs));
  settings.mismatch = like.mismatch;
  settings.band_fraction = like.band_fraction;
  settings.taps = like.taps;
  settings.oversample = like.oversample;
  settings.window = window;
  const Estimate tried = estimate(settings, speed);
  if (!std::isfinite(tried.seconds) || tried.pairs < kFewestPairs) return {};
  return {tried.seconds - tried.overhead, tried.overhead,
          std::max(tried.amplitude, faintest_useful_), tried.hold};
}

Depth Tuner::default_depth() const {
  // How the work is divided must not change what is searched, but may change the transform.
  Tuner whole = *this;
  whole.request_.least_units = 1;
  whole.request_.unit_seconds.reset();
  // Unless the time is given, a window means what it says only without a comb or eras.
  if (given_.window && !given_.comb) whole.given_.comb = 1;
  if (given_.window && !given_.eras) whole.given_.eras = 1;
  if (!given_.mismatch) whole.given_.mismatch = kPlainDepth.mismatch;
  if (!given_.oversample) whole.given_.oversample = kPlainDepth.oversample;
  if (!given_.band_fraction) whole.given_.band_fraction = kPlainDepth.band_fraction;
  DeviceSpeed any_gpu = kH100;
  any_gpu.most_log2_cells = kLog2CellsOnAnyGpu;
  Depth chosen =
      whole.best_for(given_.window ? Goal{any_gpu} : Goal{kCpuCore, kDefaultCoreSeconds}).front();
  chosen.transform_size = given_.transform_size.value_or(0);
  return chosen;
}

}  // namespace spinseek
