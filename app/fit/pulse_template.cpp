#include "app/fit/pulse_template.h"

#include <algorithm>

#include "app/timing/timing_model.h"

namespace spinseek {
namespace {

constexpr double kLeastDensity = 0.02;

}  // namespace

std::array<double, 3> peak_at(const PulsePeak& peak, double turns) {
  constexpr double kReach = 5.5;
  const double sigma = peak.sigma_turns;
  const double apart = turns - peak.phase_turns;
  const double nearest = apart - std::floor(apart + 0.5);
  const auto images = static_cast<int>(std::lround(kReach * sigma));
  std::array<double, 3> sums{};
  for (int image = -images; image <= images; ++image) {
    const double x = (nearest + image) / sigma;
    if (std::abs(x) > kReach) continue;
    const double height = std::exp(-x * x / 2) / (sigma * std::sqrt(kRadiansPerTurn));
    sums[0] += height;
    sums[1] -= height * x / sigma;
    sums[2] += height * (x * x - 1);
  }
  return sums;
}

PulseTemplate::PulseTemplate(std::vector<PulsePeak> peaks, double largest_weight)
    : peaks_(std::move(peaks)), largest_weight_(largest_weight) {
  for (const PulsePeak& peak : peaks_) {
    for (int bin = 0; bin < kBins; ++bin) {
      const auto [height, slope, unused] = peak_at(peak, static_cast<double>(bin) / kBins);
      excess_[bin] += peak.share * (height - 1);
      slope_[bin] += peak.share * slope;
    }
  }
  const double deepest = -largest_weight * *std::ranges::min_element(excess_);
  if (deepest > 1 - kLeastDensity) {
    const double scale = (1 - kLeastDensity) / deepest;
    for (PulsePeak& peak : peaks_) peak.share *= scale;
    for (double& value : excess_) value *= scale;
    for (double& value : slope_) value *= scale;
  }
  constexpr int kStride = 2;
  for (int step = 0; step <= kWeightSteps; ++step) {
    const double weight = largest_weight * std::max<double>(step, 0.01) / kWeightSteps;
    for (int bin = 0; bin < kBins; bin += kStride) {
      const double density = 1 + weight * excess_[bin];
      information_[step] += slope_[bin] * slope_[bin] / density * kStride / kBins;
      gain_[step] +=
          (density * std::log(density) + 1 - density) / (weight * weight) * kStride / kBins;
    }
  }
}

PulseTemplate PulseTemplate::sinusoid(int harmonic, double amplitude, double largest_weight) {
  // So wide a peak has 6% as much of its second harmonic as of its first.
  constexpr double kSigma = 0.22;
  const double first = std::exp(-std::pow(kRadiansPerTurn * kSigma, 2) / 2);
  std::vector<PulsePeak> peaks(harmonic);
  for (int i = 0; i < harmonic; ++i) {
    peaks[i] = {amplitude / first / harmonic, static_cast<double>(i) / harmonic, kSigma / harmonic};
  }
  return PulseTemplate(std::move(peaks), largest_weight);
}

double PulseTemplate::by_weight(const WeightTable& table, double weight) const {
  const double place = std::min(weight / largest_weight_, 1.0) * kWeightSteps;
  const int below = std::min(static_cast<int>(place), kWeightSteps - 1);
  return weight * weight * (table[below] + (place - below) * (table[below + 1] - table[below]));
}

double PulseTemplate::log_likelihood(std::span<const double> turns, std::span<const double> weights,
                                     double shift) const {
  constexpr std::size_t kFactors = 32;  // one logarithm serves a product of this many
  double sum = 0;
  for (std::size_t first = 0; first < turns.size(); first += kFactors) {
    double product = 1;
    for (std::size_t j = first; j < std::min(first + kFactors, turns.size()); ++j) {
      product *= density(turns[j] - shift, weights[j]);
    }
    sum += std::log(product);
  }
  return sum;
}

}  // namespace spinseek
