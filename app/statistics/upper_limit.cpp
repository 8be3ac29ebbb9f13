#include "app/statistics/upper_limit.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "app/photons/simulation.h"
#include "app/statistics/significance.h"

namespace spinseek {
namespace {

constexpr double kNoLimit = 100;
// The limit's `part` leaves out slow spins whose limit is worse than the fastest's by this factor.
constexpr double kMuchWorse = 1.2;
constexpr int kSampledSpins = 256;
// A harmonic that meets the clock's frequency is vetoed. This many of the sampled spins may be lost
// in that way, as a part of the one pulsar in ten that the limit lets us miss.
constexpr int kSpinsLeftToTheClock = 8;
constexpr int kHarmonicsOfANarrowPeak = 8;

// Rounding times to the clock's step leaves sinc(π f step) of a harmonic's amplitude.
double unblurred(double hertz, double step) {
  const double x = std::numbers::pi * hertz * step;
  return x == 0 ? 1 : x < std::numbers::pi ? std::sin(x) / x : 0;
}

// Gives the factor by which a pulsar's amplitude must grow to stay significant.
struct VetoCost {
  double operator()(double hertz) const {
    return std::sqrt(std::max(h_to_leave(plain_h, hertz, summary) / plain_h, 1.0));
  }
  SearchSummary summary;
  double plain_h = significant_h(summary);
};

// The samples are spaced evenly in the logarithm, and include both ends.
double sampled_spin(Range spins, int i) {
  const double low = std::max(spins.low, 1e-9);
  return low * std::pow(std::max(spins.high / low, 1.0), i / (kSampledSpins - 1.0));
}

double worst_cost(const VetoCost& cost, Range spins, const SearchSummary& summary) {
  const VetoCost cost_with_clock{summary};
  double worst = 1;
  std::vector<double> with_clock;
  for (int i = 0; i < kSampledSpins; ++i) {
    worst = std::max(worst, cost(sampled_spin(spins, i)));
    with_clock.push_back(
        cost_with_clock(spins.low + spins.width() * std::fmod(i * std::numbers::phi, 1)));
  }
  std::ranges::sort(with_clock, std::greater());
  return std::max(worst, with_clock[kSpinsLeftToTheClock]);
}

Sensitivity limit_over(Range spins, const VetoCost& cost, const SearchInfo& search) {
  const Sensitivity& plain = search.summary.sensitivity;
  const double step = search.summary.structure.clock_step;
  const double factor = worst_cost(cost, spins, search.summary);
  const auto limit = [&](Profile profile, double fraction, int harmonics) {
    const auto raised = [&](double least, int harmonic) {
      const double left = unblurred(harmonic * spins.high, step);
      return left > 0 ? factor * least / left : kNoLimit;
    };
    double best = std::min(raised(fraction, harmonics), kNoLimit);
    // However blurred the rest is, one harmonic does as well as a sinusoid of its amplitude.
    for (const u32 screened : search.harmonics) {
      const auto harmonic = static_cast<int>(screened);
      const double amplitude = harmonic_amplitude(profile, harmonic);
      if (step == 0 || amplitude <= 0) continue;
      const double alike = plain.sinusoid * harmonic_amplitude(Profile::sinusoid, 1) / amplitude;
      best = std::min(best, raised(std::max(alike, fraction), harmonic));
    }
    return best;
  };
  return {limit(Profile::sinusoid, plain.sinusoid, 1),
          limit(Profile::narrow, plain.narrow, kHarmonicsOfANarrowPeak),
          limit(Profile::double_peak, plain.double_peak, kHarmonicsOfANarrowPeak)};
}

// Keeps two digits, so that the frequency can be typed.
double rounded_up(double hertz) {
  const double unit = std::pow(10, std::floor(std::log10(hertz)) - 1);
  return std::ceil(hertz / unit) * unit;
}

Range clear_spins(Range spins, const VetoCost& cost) {
  const double allowed = kMuchWorse * cost(spins.high);
  for (int i = kSampledSpins - 1; i-- > 0;) {
    if (cost(sampled_spin(spins, i)) <= allowed) continue;
    return {std::min(rounded_up(sampled_spin(spins, i + 1)), spins.high), spins.high};
  }
  return spins;
}

}  // namespace

SearchInfo for_steady_pulsars(SearchInfo search) {
  if (!std::exchange(search.steady, true))
    search.summary.sensitivity = search.summary.steady_sensitivity;
  return search;
}

UpperLimit upper_limit(const SearchInfo& search) {
  VetoCost cost{search.summary};
  cost.summary.structure.clock_step = 0;
  const bool covers_all = search.summary.limit_spins.high == 0;
  const Range covered = covers_all ? search.box[kF0] : search.summary.limit_spins;
  if (covered.width() < 0) return {{kNoLimit, kNoLimit, kNoLimit}, std::nullopt};
  UpperLimit limit{
      covers_all ? limit_over(covered, cost, search) : Sensitivity{kNoLimit, kNoLimit, kNoLimit},
      std::nullopt};
  if (const Range clear = clear_spins(covered, cost); !covers_all || clear != covered) {
    limit.part = {clear, limit_over(clear, cost, search)};
  }
  return limit;
}

}  // namespace spinseek
