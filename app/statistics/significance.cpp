#include "app/statistics/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/space/wander.h"
#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

constexpr double kLeastBound = 1e-3;
constexpr double kLogWindowsAndSidebands = 6;

// Returns the mean power of noise. A slow pulsar's own pulses look like flicker, so if a pulsar of
// this H explains the measured excess to within chance, we take it that there is no flicker.
double noise_beside(double h, double hertz, const SearchSummary& summary) {
  constexpr double kExcessPerHPerTurn = 0.53;
  const double noise = summary.structure.noise_power(hertz);
  const double turns = std::max(hertz * summary.span_seconds, 1.0);
  const double own = kExcessPerHPerTurn * h / turns;
  return noise - 1 < own + std::min(own, 3 * std::sqrt(2 / turns)) ? 1 : noise;
}

// H = Z² − 4(m − 1) for some number m of harmonics. We do not know m, so this calls `each` for
// every m, with that penalty and the mean power of noise over those harmonics.
void for_any_harmonics(double h, double hertz, const SearchSummary& summary, const auto& each) {
  double noise = 0;
  for (u32 harmonics = 1; harmonics <= SS_MAX_HARMONICS; ++harmonics) {
    noise += noise_beside(h, harmonics * hertz, summary);
    each(4.0 * (harmonics - 1), noise / harmonics);
  }
}

double explained_at(double hertz, double f1, const SearchSummary& summary) {
  return summary.structure.bound_with_clock(hertz, std::abs(f1) * summary.span_seconds / 2);
}

// If the structure can give √Z² = B, and the noise has the power P, then (√Z² − B)² / P is left.
double h_left_at(double h, double hertz, double f1, const SearchSummary& summary) {
  const double explained = explained_at(hertz, f1, summary);
  double left = h;
  for_any_harmonics(h, hertz, summary, [&](double penalty, double noise) {
    if (explained < kLeastBound && noise == 1) return;
    const double amplitude = std::max(std::sqrt(std::max(h, 0.0) + penalty) - explained, 0.0);
    left = std::min(left, std::max(amplitude * amplitude / noise - penalty, 0.0));
  });
  return left;
}

// A span of 0 means that the span is not known, and counts as one window.
double share_left_at(double power, double hertz, double f1, double window_seconds,
                     const SearchSummary& summary) {
  // All that the structure gives may fall in one window.
  const double windows = std::max(summary.span_seconds / window_seconds, 1.0);
  const double explained = explained_at(hertz, f1, summary) * std::sqrt(windows);
  // Flicker adds its power in every window, and raises the spread too.
  const double noise = summary.structure.noise_power(hertz);
  const double steady = power - (noise - 1) * windows;
  if (!(steady > 0)) return 0;
  return std::pow(std::max(std::sqrt(steady) - explained / std::numbers::sqrt2, 0.0), 2) /
         (power * noise * noise);
}

// A term of the wander has about so many trials for each turn of phase that it may add.
double log_trials_of_freed_terms(const SearchInfo& search) {
  constexpr double kLogTrialsPerTerm = 7;
  constexpr double kTrialsPerTurn = 6;
  const Box& box = search.box;
  const bool orbits = box[kFb].high > 0;
  const double turns_per_unit = orbits ? 2 * std::numbers::pi * box[kFb].high * box[kA1].high *
                                             box[kF0].high * std::ranges::max(search.harmonics)
                                       : 1;
  double log_trials = kLogTrialsPerTerm * ((search.f2.fixed() ? 0 : 1) + (orbits ? 2 : 0));
  for (const double bound : wander_bounds(search))
    log_trials += std::log1p(kTrialsPerTurn * bound * turns_per_unit);
  return log_trials;
}

}  // namespace

double log10_false_alarm(double h, const SearchSummary& summary) {
  return std::min(
      (summary.log_coherent_trials + log_chance_of(h, summary.noise_tail)) / std::numbers::ln10,
      0.0);
}

double log10_false_alarm(double minus_ln_p, double window_seconds, const SearchInfo& search) {
  const Box& box = search.box;
  // A shorter window has fewer cells in frequency and in spin-down.
  const double span = search.summary.span_seconds;
  const auto fewer = [&](double coherent_cells) {
    return std::log(std::max(std::min(span / window_seconds, coherent_cells), 1.0));
  };
  const double log_trials = search.summary.log_coherent_trials - fewer(box[kF0].width() * span) -
                            fewer(box[kF1].width() * span * span / 8) + kLogWindowsAndSidebands +
                            log_trials_of_freed_terms(search);
  return std::min((log_trials - minus_ln_p) / std::numbers::ln10, 0.0);
}

double log10_false_alarm_of_loose_h(double h, const SearchInfo& search) {
  SearchSummary wider = search.summary;
  wider.log_coherent_trials += kLogWindowsAndSidebands + log_trials_of_freed_terms(search);
  return log10_false_alarm(h, wider);
}

double significant_loose_h(const SearchInfo& search) {
  SearchSummary wider = in_stretch(search.summary, 1.0 / 3);
  wider.log_coherent_trials += 2 * kLogWindowsAndSidebands + log_trials_of_freed_terms(search);
  return significant_h(wider);
}

std::array<double, 2> hertz_among_photons(const Parameters& at, const SearchSummary& summary) {
  const double drift = at[kF1] * (summary.reach_seconds - summary.span_seconds / 2);
  return {std::abs(at[kF0] - drift), std::abs(at[kF0] + drift)};
}

double unexplained_h(double h, const Parameters& spin, const SearchSummary& summary) {
  const auto [one, other] = hertz_among_photons(spin, summary);
  return std::min(h_left_at(h, one, spin[kF1], summary), h_left_at(h, other, spin[kF1], summary));
}

double h_to_leave(double unexplained, double hertz, const SearchSummary& summary) {
  const double explained = summary.structure.bound_with_clock(hertz);
  double h = unexplained;
  for_any_harmonics(0, hertz, summary, [&](double penalty, double noise) {
    if (explained < kLeastBound && noise == 1) return;
    h = std::max(h, std::pow(std::sqrt((unexplained + penalty) * noise) + explained, 2) - penalty);
  });
  return h;
}

double unexplained_share(double power, const Parameters& spin, double window_seconds,
                         const SearchSummary& summary) {
  const auto [one, other] = hertz_among_photons(spin, summary);
  return std::min(share_left_at(power, one, spin[kF1], window_seconds, summary),
                  share_left_at(power, other, spin[kF1], window_seconds, summary));
}

bool is_significant(double h, const SearchSummary& summary) {
  return log10_false_alarm(h, summary) < std::log10(kSignificantProbability);
}

double significant_h(const SearchSummary& summary) {
  return root_in({0, 1e7}, [&](double h) {
    return std::log10(kSignificantProbability) - log10_false_alarm(h, summary);
  });
}

// Over m harmonics of amplitudes a_n, Z² is a χ² with 2m degrees of freedom and the noncentrality
// λ = 2 Σw² Σa_n². So H = Z² − 4(m − 1) has the mean λ + 4 − 2m and the variance 4(λ + m).
double chance_to_reach(double h, Profile profile, double fraction, double squared_weights,
                       int harmonics) {
  double lambda = 0;
  double sigmas = INFINITY;
  for (int m = 1; m <= harmonics; ++m) {
    lambda += 2 * squared_weights * std::pow(fraction * harmonic_amplitude(profile, m), 2);
    sigmas = std::min(sigmas, (h - (lambda + 4 - 2 * m)) / (2 * std::sqrt(lambda + m)));
  }
  return chance_above(sigmas);
}

}  // namespace spinseek
