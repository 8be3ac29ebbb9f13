// Sharpens a pulse by changes of phase that are linear in some terms. It maximises Z² over a fixed
// number of harmonics, which needs no model of the pulse and no trust in the scale of the weights.
#pragma once

#include <complex>
#include <vector>

#include "app/photons/photon_list.h"
#include "app/space/matrix.h"

namespace spinseek {

struct PhaseSolution {
  std::vector<std::size_t> terms;  // those that are free
  std::vector<double> changes;     // of each of them
  std::vector<double> sigmas;
  std::vector<double> phase_turns;
  double power = 0;  // Z²
  // Freeing a term that is not there adds this to Z², on average. It is over 1 for bright pulsars.
  double noise_gain = 1;
};

class PhaseFit {
 public:
  // slopes[i][j] is what a change of 1 in term i adds to photon j's phase.
  PhaseFit(const Folded& folded, std::vector<std::vector<double>> slopes);

  // Nothing free, and nothing changed.
  PhaseSolution start() const;
  // Continues from a solution with these terms free as well.
  PhaseSolution with_free(PhaseSolution solution, const std::vector<std::size_t>& terms,
                          int harmonics) const;

 private:
  using Pulse = std::vector<std::complex<double>>;  // Σ w exp(2πi n phase) / Σ w², from n = 1

  Pulse pulse_of(const std::vector<double>& phase_turns, int harmonics) const;
  double power_of(const Pulse& pulse) const;
  // The sums over photons of weights[j] times the products of the terms' slopes.
  Matrix moments(const std::vector<std::size_t>& terms, const std::vector<double>& weights) const;
  // Each photon's weight times the pulse's slope at its phase.
  std::vector<double> pulls(const Pulse& pulse, const std::vector<double>& phase_turns) const;
  bool improve(PhaseSolution& solution, Pulse& pulse, const Matrix& inverse) const;
  void set_uncertainties(PhaseSolution& solution, const Pulse& pulse, const Matrix& inverse) const;

  const Folded& folded_;
  std::vector<std::vector<double>> slopes_;  // less their means, which only turn the pulse
  std::vector<double> squared_weights_;
  double squared_weight_ = 0;
};

}  // namespace spinseek
