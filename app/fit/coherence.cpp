#include "app/fit/coherence.h"

#include <algorithm>
#include <complex>
#include <span>
#include <tuple>

#include "app/fit/unit_photons.h"
#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

constexpr int kHarmonics = 4;
constexpr std::size_t kMostStretches = 1 << 13;

struct Stretch {
  std::array<std::complex<double>, kHarmonics> sums{};  // Σ w exp(2πi n φ)
  double squares = 0;                                   // Σ w²
  double fourths = 0;

  // `excess` is Σ w w′ cos(2π n Δφ) over pairs of photons, and `pairs` is Σ w² w′². A harmonic of
  // amplitude a gives excess = a² · pairs, and the semicoherent statistic is S = excess / √pairs.
  double excess(int harmonic) const { return std::norm(sums[harmonic - 1]) - squares; }
  double pairs() const { return std::max(squares * squares - fourths, 0.0); }

  Stretch& operator+=(const Stretch& other) {
    for (int n = 0; n < kHarmonics; ++n) sums[n] += other.sums[n];
    squares += other.squares;
    fourths += other.fourths;
    return *this;
  }
};
using Stretches = std::vector<Stretch>;

// Level 0 is the whole span, level 1 its halves, level 2 its quarters, and so on.
std::vector<Stretches> halvings(const Folded& folded, double first, double span) {
  std::vector<Stretches> levels{Stretches(kMostStretches)};
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    const double place = (folded.emitted_seconds[j] - first) / span * kMostStretches;
    Stretch& stretch = levels[0][std::min(static_cast<std::size_t>(place), kMostStretches - 1)];
    const std::complex<double> turn = std::polar(1.0, kRadiansPerTurn * folded.phase_turns[j]);
    std::complex<double> term = folded.weights[j];
    for (std::complex<double>& sum : stretch.sums) sum += term *= turn;
    const double square = folded.weights[j] * folded.weights[j];
    stretch.squares += square;
    stretch.fourths += square * square;
  }
  while (levels.back().size() > 1) {
    Stretches longer(levels.back().size() / 2);
    for (std::size_t i = 0; i < levels.back().size(); ++i) longer[i / 2] += levels.back()[i];
    levels.push_back(std::move(longer));
  }
  std::ranges::reverse(levels);
  return levels;
}

std::pair<double, double> excess_and_pairs(std::span<const Stretch> stretches, int harmonic) {
  std::pair<double, double> sums{0, 1e-300};
  for (const Stretch& stretch : stretches) {
    sums.first += stretch.excess(harmonic);
    sums.second += stretch.pairs();
  }
  return sums;
}

// Returns the S that is left once the whole span's pulse is subtracted from each stretch.
double unevenness(const Stretches& stretches, const Stretch& whole, int harmonic) {
  const std::complex<double> amplitude = whole.sums[harmonic - 1] / whole.squares;
  double excess = 0;
  double pairs = 1e-300;
  for (const Stretch& stretch : stretches) {
    excess += std::norm(stretch.sums[harmonic - 1] - amplitude * stretch.squares) - stretch.squares;
    pairs += stretch.pairs();
  }
  return excess / std::sqrt(pairs);
}

// Returns the run of stretches that most exceeds what half this squared amplitude would give.
std::span<const Stretch> best_run(const Stretches& stretches, int harmonic, double squared) {
  std::span<const Stretch> best = stretches;
  double best_sum = 0;
  double sum = 0;
  for (std::size_t first = 0, i = 0; i < stretches.size(); ++i) {
    sum += stretches[i].excess(harmonic) - squared / 2 * stretches[i].pairs();
    if (sum > best_sum) {
      best_sum = sum;
      best = std::span(stretches).subspan(first, i + 1 - first);
    } else if (sum <= 0) {
      sum = 0;
      first = i + 1;
    }
  }
  return best;
}

}  // namespace

Coherence coherence_of(const Folded& folded, double spin_hertz) {
  constexpr double kUnevenS = 4;
  const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
  const double span = std::max(last - first, 1e-3);
  std::vector<Stretches> levels = halvings(folded, first, span);
  // In a stretch of under a few turns, even noise has its phases bunched.
  constexpr double kFewestTurns = 8;
  while (levels.size() > 4 &&
         span * spin_hertz < kFewestTurns * static_cast<double>(levels.back().size())) {
    levels.pop_back();
  }

  Coherence found;
  std::size_t best_level = 0;
  double best_s = 0;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    for (int harmonic = 1; harmonic <= kHarmonics; ++harmonic) {
      const auto [excess, pairs] = excess_and_pairs(levels[level], harmonic);
      if (!(excess / std::sqrt(pairs) > best_s)) continue;
      best_s = excess / std::sqrt(pairs);
      best_level = level;
      found.harmonic = harmonic;
    }
  }
  found.is_steady = best_level == 0 && std::ranges::all_of(levels, [&](const Stretches& level) {
                      return unevenness(level, levels[0][0], found.harmonic) < kUnevenS;
                    });
  found.window_seconds = span / static_cast<double>(levels[best_level].size());

  // Stretches of half the window lose little to a drifting phase.
  const Stretches& stretches =
      levels[std::clamp<std::size_t>(best_level + 1, 3, levels.size() - 1)];
  std::span<const Stretch> run = stretches;
  double squared = 0;
  for (int round = 0; round < 3; ++round) {
    if (round > 0) run = best_run(stretches, found.harmonic, squared);
    const auto [excess, pairs] = excess_and_pairs(run, found.harmonic);
    squared = std::max(excess / pairs, 0.0);
  }
  found.amplitude = std::sqrt(squared);

  const std::size_t length = std::min<std::size_t>(4, run.size());
  std::size_t best_place = 0;
  double best_excess = -1e300;
  for (std::size_t i = 0; i + length <= run.size(); ++i) {
    const double excess = excess_and_pairs(run.subspan(i, length), found.harmonic).first;
    if (excess > best_excess) std::tie(best_excess, best_place) = std::pair(excess, i);
  }
  const double middle = static_cast<double>(run.data() - stretches.data() + best_place) +
                        static_cast<double>(length) / 2;
  found.best_seconds = first + span * middle / static_cast<double>(stretches.size());
  found.is_better_later = 2 * best_place + length <= run.size();
  return found;
}

}  // namespace spinseek
