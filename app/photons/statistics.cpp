#include "app/photons/statistics.h"

#include <vector>

#include "app/timing/vector.h"

namespace spinseek {

void RunningH::add(double phase_turns, double weight) {
  const std::complex<double> turn = std::polar(1.0, kRadiansPerTurn * phase_turns);
  std::complex<double> term = weight;
  for (std::complex<double>& sum : sums_) sum += term *= turn;
  variance_ += weight * weight;
}

HTest RunningH::test() const {
  HTest best;
  double z2 = 0;
  for (int m = 1; m <= kHTestHarmonics && variance_ > 0; ++m) {
    z2 += 2 * std::norm(sums_[m - 1]) / variance_;
    if (const double h = z2 - 4 * (m - 1); h > best.h) best = {h, m};
  }
  return best;
}

HTest h_test(std::span<const double> phase_turns, std::span<const double> weights) {
  RunningH running;
  for (std::size_t j = 0; j < weights.size(); ++j) running.add(phase_turns[j], weights[j]);
  return running.test();
}

Semicoherent semicoherent(std::span<const double> seconds, std::span<const double> phase_turns,
                          std::span<const double> weights, double window_seconds, int harmonic) {
  std::vector<std::complex<double>> terms(seconds.size());
  // Sums over the photons from `first` to just before k.
  std::complex<double> earlier;
  double earlier_variance = 0;
  double sum = 0;
  double variance = 0;
  Semicoherent result;
  for (std::size_t first = 0, k = 0; k < seconds.size(); ++k) {
    for (; seconds[k] - seconds[first] > window_seconds / 2; ++first) {
      earlier -= terms[first];
      earlier_variance -= weights[first] * weights[first];
    }
    if (first == k) {  // which clears the rounding errors
      earlier = 0;
      earlier_variance = 0;
    }
    terms[k] = weights[k] * std::polar(1.0, kRadiansPerTurn * harmonic * phase_turns[k]);
    sum += (terms[k] * std::conj(earlier)).real();
    variance += weights[k] * weights[k] * earlier_variance;
    result.pairs += k - first;
    earlier += terms[k];
    earlier_variance += weights[k] * weights[k];
  }
  if (variance > 0) result.s = 2 * sum / std::sqrt(2 * variance);
  return result;
}

}  // namespace spinseek
