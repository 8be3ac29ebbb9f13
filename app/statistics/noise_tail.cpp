// Z² over m harmonics is split into the part along a narrow pulse, the shape that noise makes most
// easily, and the rest. The first gets Chernoff's bound for the actual weights; the rest is a χ².
#include "app/statistics/significance.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/timing/vector.h"

namespace spinseek {
namespace {

constexpr double kGaussianSlope = 0.398405;
constexpr std::array kHarmonics{2, 3, 5, 7, 10, 14, 20};

// Entry i of the table is for H = kFirstH * 2^(i / 2).
constexpr double kFirstH = 8;
constexpr int kTailEntries = 40;

// Chernoff's bound is P(X ≥ x) ≤ exp(K(t) − t x), where K(t) = ln <exp(t X)> and t is the tilt.
// Weights and tilts go down by the same ratio, so that their products share one table of K.
constexpr double kStepsPerOctave = 8;
constexpr int kWeightSteps = 96;
constexpr int kTiltSteps = 168;
constexpr double kLargestTilt = 256;

double steps_down(int steps) { return std::exp2(-steps / kStepsPerOctave); }
double h_of_entry(double i) { return kFirstH * std::exp2(i / 2); }

// K(t) and K′(t) for the narrow pulse g = √(2/m) (cos x + ... + cos mx), at a random phase x.
struct Cumulant {
  double value = 0;
  double slope = 0;
};

std::vector<Cumulant> cumulants(int harmonics) {
  constexpr int kPhases = 256;
  std::array<double, kPhases> pulse{};
  for (int i = 0; i < kPhases; ++i) {
    for (int n = 1; n <= harmonics; ++n) {
      pulse[i] += std::sqrt(2.0 / harmonics) * std::cos(kRadiansPerTurn * n * i / kPhases);
    }
  }
  std::vector<Cumulant> table;
  for (int step = 0; step < kTiltSteps + kWeightSteps; ++step) {
    const double tilt = kLargestTilt * steps_down(step);
    double sum = 0;
    double moment = 0;
    for (const double g : pulse) {
      const double term = std::exp(tilt * (g - pulse[0]));
      sum += term;
      moment += term * g;
    }
    table.push_back({tilt * pulse[0] + std::log(sum / kPhases), moment / sum});
  }
  return table;
}

// Noise puts this much power along the pulse with a chance of at most exp(−rate).
struct TailBound {
  double power = 0;
  double rate = 0;
};

// Returns the bound at each tilt, by rising power. `counts` is the histogram of the weights.
std::vector<TailBound> tail_bounds(const std::array<double, kWeightSteps>& counts,
                                   const std::vector<Cumulant>& table) {
  std::array<double, kWeightSteps> weights{};
  double squares = 0;
  for (int b = 0; b < kWeightSteps; ++b) {
    weights[b] = steps_down(b);
    squares += counts[b] * weights[b] * weights[b];
  }
  std::vector<TailBound> curve(1);
  for (int step = kTiltSteps - 1; step >= 0; --step) {
    double sum = 0;
    double cumulant = 0;
    for (int b = 0; b < kWeightSteps; ++b) {
      sum += counts[b] * weights[b] * table[step + b].slope;
      cumulant += counts[b] * table[step + b].value;
    }
    curve.push_back({sum * sum / squares, kLargestTilt * steps_down(step) * sum - cumulant});
  }
  return curve;
}

double rate_at(const std::vector<TailBound>& curve, double power) {
  const auto above = std::partition_point(
      curve.begin() + 1, curve.end(), [&](const TailBound& some) { return some.power <= power; });
  const TailBound& below = *std::prev(above);
  if (above == curve.end()) return below.rate;
  return std::lerp(below.rate, above->rate, (power - below.power) / (above->power - below.power));
}

// Finds the likeliest way to share Z² between the pulse and the rest, a χ² of 2(m − 1) degrees.
double log_chance_with(const std::vector<TailBound>& curve, int harmonics, double h) {
  const double power = h + 4 * (harmonics - 1);
  const double freedom = 2 * (harmonics - 1);
  double likeliest = -1e300;
  for (int step = 0; freedom / steps_down(step) <= power; ++step) {
    const double rest = freedom / steps_down(step);
    likeliest = std::max(likeliest, (freedom - rest + freedom * std::log(rest / freedom)) / 2 -
                                        rate_at(curve, power - rest));
  }
  return likeliest + std::log(harmonics);  // for the phases at which the pulse may be
}

}  // namespace

std::vector<double> noise_tail(std::span<const double> weights) {
  static const auto tables = [] {
    std::array<std::vector<Cumulant>, kHarmonics.size()> all;
    std::transform(kHarmonics.begin(), kHarmonics.end(), all.begin(), cumulants);
    return all;
  }();
  const double largest = weights.empty() ? 0 : *std::max_element(weights.begin(), weights.end());
  if (largest <= 0) return {};
  std::array<double, kWeightSteps> counts{};
  for (const double weight : weights) {
    const double step = std::round(-kStepsPerOctave * std::log2(weight / largest));
    if (step < kWeightSteps) ++counts[static_cast<std::size_t>(step)];
  }

  std::vector<double> tail(kTailEntries, -1e300);
  for (std::size_t k = 0; k < kHarmonics.size(); ++k) {
    const std::vector<TailBound> curve = tail_bounds(counts, tables[k]);
    for (int i = 0; i < kTailEntries; ++i) {
      tail[i] = std::max(tail[i], log_chance_with(curve, kHarmonics[k], h_of_entry(i)));
    }
  }
  return tail;
}

// With a share of the photons, noise is as likely to give an H as all of them would be to give that
// much in each such share.
SearchSummary in_stretch(SearchSummary summary, double share) {
  if (share == 1) return summary;
  const std::vector<double> whole = summary.noise_tail;
  for (double entry = 0; double& log_chance : summary.noise_tail)
    log_chance = std::max(log_chance, share * log_chance_of(h_of_entry(entry++) / share, whole));
  for (double& bound : summary.structure.bounds) bound /= std::sqrt(share);
  return summary;
}

double log_chance_of(double h, std::span<const double> tail) {
  const double gaussian = -kGaussianSlope * std::max(h, 0.0);
  if (tail.size() < 2 || h <= kFirstH) return gaussian;
  const double i =
      std::min(std::floor(2 * std::log2(h / kFirstH)), static_cast<double>(tail.size() - 2));
  const double along = std::min((h - h_of_entry(i)) / (h_of_entry(i + 1) - h_of_entry(i)), 1.0);
  const auto entry = static_cast<std::size_t>(i);
  return std::min(std::max(gaussian, std::lerp(tail[entry], tail[entry + 1], along)), 0.0);
}

}  // namespace spinseek
