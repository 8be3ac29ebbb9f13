#include "app/follow_up/spins.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "app/follow_up/axes.h"

namespace spinseek::follow {
namespace {

constexpr Range kAnything{-1e12, 1e12};
// Folded at half its frequency, a sinusoid has the higher H one time in seven, by noise alone, and
// by this much about once in 10^4. So near-ties go to the higher frequency, and to the range that
// was searched. A high peak, once it is split in two, has more noise between its halves.
constexpr double kPriorPerOctave = 20;
constexpr double kPriorPerContrast = 10;
constexpr double kPriorInRange = 8;
constexpr std::size_t kSpinsClimbed = 2;
constexpr int kMostRounds = 8;

// Returns spin / signal for the searched harmonic that is nearest to the spin that the box fixes.
double fixed_ratio(const Parameters& signal, const SearchInfo& search) {
  return 1.0 / std::ranges::min(search.harmonics, {}, [&](u32 harmonic) {
           return std::abs(signal[kF0] / harmonic - search.box[kF0].low);
         });
}

std::vector<double> ratios_to_try(const Parameters& signal, const SearchInfo& search) {
  if (search.box[kF0].fixed()) return {fixed_ratio(signal, search)};
  std::vector<double> ratios{1, 2, 1.0 / 2, 1.0 / 3};
  for (const u32 harmonic : search.harmonics) {
    if (harmonic > 3) ratios.push_back(1.0 / harmonic);
  }
  return ratios;
}

// Nodes repeat, so a range of a whole orbit has no edge.
Ranges ranges_beside_spin(const SearchInfo& search) {
  Ranges ranges = ranges_of(search.box);
  if (ranges[kTasc].width() * ranges[kFb].high > 0.99) ranges[kTasc] = kAnything;
  return ranges;
}

struct SpinChoice {
  double prior_per_octave = 0;  // the same for all choices of one signal
  double ratio = 1;
  Summit summit;
  double merit = 0;
};

void climb_spin(SpinChoice& choice, const Statistic& h, const SearchInfo& search, Effort effort) {
  Ranges ranges = ranges_beside_spin(search);
  if (!ranges[kF0].fixed()) ranges[kF0] = kAnything;
  for (const Parameter i : {kF1, kF2}) {
    if (!ranges[i].fixed()) ranges[i] = of_signals(ranges[i], search).times(choice.ratio);
  }
  choice.summit = climb(h, choice.summit.at, ranges, effort);
  int exponent = 0;
  const double fraction = std::frexp(choice.ratio, &exponent);
  const double octaves = exponent + 2 * fraction - 2;  // the logarithm, to a tenth
  // Without this correction, gaps and bursts would draw the choice to ever smaller fractions.
  const double beyond_structure = std::sqrt(std::max(choice.summit.score, 0.0)) -
                                  search.summary.structure.bound(choice.summit.at[kF0]);
  choice.merit = beyond_structure * std::abs(beyond_structure) + choice.prior_per_octave * octaves +
                 (search.box[kF0].holds(choice.summit.at[kF0]) ? kPriorInRange : 0);
}

// A fraction of the spin, or an alias of one of its first harmonics or of the one that was found,
// that has more merit. A quarter can be right where a half gains nothing: two peaks may cancel a
// harmonic.
std::optional<SpinChoice> better_neighbour(const SpinChoice& from, const Statistic& h,
                                           const SearchInfo& search) {
  std::vector<SpinChoice> choices;
  for (const double harmonic : {2, 3, 4, 5, 6, 7}) {
    if (from.summit.score < h.clear_score()) break;
    choices.push_back(
        {from.prior_per_octave, from.ratio / harmonic, {at_ratio(from.summit.at, 1 / harmonic)}});
  }
  std::vector<double> shares{1, -1, 0.5, -0.5};
  if (from.ratio < 0.5) shares.insert(shares.end(), {from.ratio, -from.ratio});
  for (const double alias : search.summary.structure.aliases) {
    for (const double share : shares) {
      choices.push_back(from);
      choices.back().summit.at[kF0] += share * alias;
    }
  }
  if (choices.empty()) return std::nullopt;
  for (SpinChoice& choice : choices) climb_spin(choice, h, search, {1, 0});
  std::ranges::stable_sort(choices, std::greater(), &SpinChoice::merit);
  choices.resize(search.summary.structure.aliases.empty() ? 1 : 2 * kSpinsClimbed);
  for (SpinChoice& choice : choices) {
    if (choice.merit > from.merit / 2) climb_spin(choice, h, search, {4, 1e-3});
  }
  const SpinChoice best = std::ranges::max(choices, {}, &SpinChoice::merit);
  return best.merit > from.merit + 0.5 ? std::optional(best) : std::nullopt;
}

}  // namespace

Ranges signal_ranges(const Parameters& signal, const SearchInfo& search) {
  Ranges ranges = ranges_beside_spin(search);
  ranges[kF0] = ranges[kF0].fixed() ? ranges[kF0].times(std::round(1 / fixed_ratio(signal, search)))
                                    : kAnything;
  for (const Parameter i : {kF1, kF2}) ranges[i] = of_signals(ranges[i], search);
  return ranges;
}

bool may_be_one_pulsar(const Parameters& faint, const Parameters& bright,
                       const SearchInfo& search) {
  constexpr double kSidebandHertz = 0.004;
  constexpr double kEarthSpeed = 1e-4;  // over that of light
  constexpr int kHighestBrightHarmonic = 4;
  constexpr int kHighestFaintHarmonic = 40;
  if (!(faint[kF0] > 0 && bright[kF0] > 0)) return false;
  const Box& box = search.box;
  const bool orbit_is_known = box[kA1].fixed() && box[kFb].fixed() && box[kTasc].fixed();
  const double doppler =
      kEarthSpeed * box[kEast].width() +
      (orbit_is_known ? 0 : 4 * std::numbers::pi * box[kA1].high * box[kFb].high);
  const double spread = kSidebandHertz + 4 / search.summary.window_seconds + doppler * faint[kF0];
  for (int own = 1; own <= kHighestBrightHarmonic; ++own) {
    const double other = std::round(faint[kF0] / bright[kF0] * own);
    if (other < 1 || other > kHighestFaintHarmonic) continue;
    const double drift =
        std::abs(faint[kF1] - other / own * bright[kF1]) * search.summary.reach_seconds;
    if (std::abs(faint[kF0] - other / own * bright[kF0]) <= spread + drift) return true;
  }
  return false;
}

Summit best_spin(const Statistic& h, const Parameters& signal, const SearchInfo& search,
                 const std::function<void()>& alive) {
  const double beyond_noise = h.read(point_of(signal)).score - h.clear_score();
  const double prior = kPriorPerOctave + kPriorPerContrast * h.contrast(beyond_noise);
  std::vector<SpinChoice> choices;
  for (const double ratio : ratios_to_try(signal, search)) {
    SpinChoice& choice =
        choices.emplace_back(SpinChoice{prior, ratio, {at_ratio(point_of(signal), ratio)}});
    climb_spin(choice, h, search, {1, 0});
  }
  std::ranges::stable_sort(choices, std::greater(), &SpinChoice::merit);
  choices.resize(std::min(choices.size(), kSpinsClimbed));
  for (SpinChoice& choice : choices) {
    const bool clear = choice.summit.score >= h.clear_score();
    climb_spin(choice, h, search, clear ? Effort{12, 1e-5} : Effort{4, 1e-3});
  }
  SpinChoice best = std::ranges::max(choices, {}, &SpinChoice::merit);
  if (search.box[kF0].fixed()) return best.summit;
  for (int round = 0; round < kMostRounds; ++round) {
    std::optional<SpinChoice> next = better_neighbour(best, h, search);
    alive();
    if (!next) break;
    best = *next;
    climb_spin(best, h, search, {12, 1e-5});
  }
  return best.summit;
}

}  // namespace spinseek::follow
