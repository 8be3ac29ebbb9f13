#include "app/plan/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/plan/bisect.h"
#include "app/plan/noise_tail.h"
#include "app/plan/template_space.h"

namespace spinseek {
namespace {

// The high peaks of noise are about this much narrower than a unit of the metric.
constexpr double kTrialsPerUnitLength = 3;
constexpr u32 kMetricPairs = 2048;

// A follow-up tries each signal as the spin, at twice and half and a third of it, and as any
// searched harmonic.
std::size_t spins_tried(const SearchInfo& search) {
  if (search.box[kF0].fixed()) return 1;
  return 4 + std::ranges::count_if(search.harmonics, [](u32 harmonic) { return harmonic > 3; });
}

}  // namespace

double log_coherent_trials(std::span<const Photon> photons, const SearchInfo& search) {
  const Box& box = search.box;
  const double harmonic = *std::max_element(search.harmonics.begin(), search.harmonics.end());
  std::vector<double> lengths;
  for (std::size_t i = 0; i < kParameterCount; ++i) {
    lengths.push_back(kTrialsPerUnitLength * box[i].width() * harmonic *
                      (i >= kEast ? box[kF0].high : 1));
  }
  // The 1 counts a parameter whose range is narrower than a peak as one trial.
  Matrix metric = bounding_metric(box, PairSample(photons, coherent_window(photons), kMetricPairs))
                      .scaled(lengths);
  metric.add_to_diagonal(1);
  const Matrix root = reverse_cholesky(metric);
  double log_trials = std::log(search.harmonics.size() * spins_tried(search));
  for (std::size_t i = 0; i < kParameterCount; ++i)
    log_trials += std::log(std::max(root(i, i), 1.0));
  return log_trials;
}

double log10_false_alarm(double h, const SearchSummary& summary) {
  return std::min(
      (summary.log_coherent_trials + log_chance_of(h, summary.noise_tail)) / std::numbers::ln10,
      0.0);
}

double log10_false_alarm(double surprise, double window_seconds, const SearchInfo& search) {
  constexpr double kLogWindowsAndHops = 6;
  constexpr double kLogTrialsOfABend = 7;
  const Box& box = search.box;
  const int bends = (search.f2.fixed() ? 0 : 1) + (box[kFb].high > 0 ? 5 : 0);
  // A shorter window has fewer cells in frequency and in spin-down.
  const double span = search.summary.span_seconds;
  const auto fewer = [&](double coherent_cells) {
    return std::log(std::max(std::min(span / window_seconds, coherent_cells), 1.0));
  };
  const double log_trials = search.summary.log_coherent_trials - fewer(box[kF0].width() * span) -
                            fewer(box[kF1].width() * span * span / 8) + kLogWindowsAndHops +
                            kLogTrialsOfABend * bends;
  return std::min((log_trials - surprise) / std::numbers::ln10, 0.0);
}

bool is_significant(double h, const SearchSummary& summary) {
  return log10_false_alarm(h, summary) < std::log10(kSignificantProbability);
}

double significant_h(const SearchSummary& summary) {
  constexpr Range kAnyH{0, 1e7};
  return bisect(kAnyH, [&](double h) { return is_significant(h, summary); });
}

}  // namespace spinseek
