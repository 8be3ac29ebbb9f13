// The shape of a pulse, as Gaussian peaks on a constant. A photon of weight w arrives at phase φ
// with the density 1 + w · excess(φ) (Kerr 2011).
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spinseek {

struct PulsePeak {
  double share = 0;  // of the source's photons
  double phase_turns = 0;
  double sigma_turns = 0;
};

class PulseTemplate {
 public:
  static constexpr int kBinBits = 10;
  static constexpr int kBins = 1 << kBinBits;
  static constexpr double kNarrowestTurns = 0.002;

  // The shares are scaled down if a photon of the largest weight would have no density somewhere.
  explicit PulseTemplate(std::vector<PulsePeak> peaks = {}, double largest_weight = 1);
  // Returns a template whose excess is nearly 2 · amplitude · cos(2π harmonic φ).
  static PulseTemplate sinusoid(int harmonic, double amplitude, double largest_weight);

  const std::vector<PulsePeak>& peaks() const { return peaks_; }
  const std::array<double, kBins>& excess_table() const { return excess_; }

  double density(double turns, double weight) const { return 1 + weight * at(excess_, turns); }
  // Returns d ln(density) / dφ, with φ in turns.
  double gradient(double turns, double weight) const {
    return weight * at(slope_, turns) / density(turns, weight);
  }
  // A photon of this weight has, on average, this Fisher information <gradient²> and <ln density>.
  double information(double weight) const { return by_weight(information_, weight); }
  double gain(double weight) const { return by_weight(gain_, weight); }

  // Returns Σ ln(density), which is 0 for unpulsed photons, with the pulse moved later by `shift`.
  double log_likelihood(std::span<const double> turns, std::span<const double> weights,
                        double shift = 0) const;

 private:
  static constexpr int kWeightSteps = 16;
  using WeightTable = std::array<double, kWeightSteps + 1>;  // entries are divided by weight²

  static double at(const std::array<double, kBins>& table, double turns) {
    const double place = turns * kBins;
    const auto below = static_cast<long long>(place) - (place < 0 ? 1 : 0);
    const double low = table[below & (kBins - 1)];
    return low + (place - static_cast<double>(below)) * (table[(below + 1) & (kBins - 1)] - low);
  }
  double by_weight(const WeightTable& table, double weight) const;

  std::vector<PulsePeak> peaks_;
  double largest_weight_;
  std::array<double, kBins> excess_{};
  std::array<double, kBins> slope_{};
  WeightTable information_{};
  WeightTable gain_{};
};

// Returns the height of a wrapped Gaussian of unit area, and its derivatives by phase and by ln σ.
std::array<double, 3> peak_at(const PulsePeak& peak, double turns);

// Fits by maximum likelihood, from `start`, and adds as many peaks as the photons call for.
PulseTemplate fit_template(std::span<const double> turns, std::span<const double> weights,
                           const PulseTemplate& start = PulseTemplate());

}  // namespace spinseek
