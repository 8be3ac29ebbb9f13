#include "app/fit/phase_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace spinseek {
namespace {

constexpr int kMostSteps = 30;
constexpr double kLeastGain = 0.02;

std::complex<double> phasor(double turns) { return std::polar(1.0, kRadiansPerTurn * turns); }

// The mean square of the pulse's slope, with `noise` taken off each harmonic's power.
double steepness(const std::vector<std::complex<double>>& pulse, double noise) {
  double sum = 0;
  for (std::size_t n = 0; n < pulse.size(); ++n) {
    sum += 2 * std::pow(kRadiansPerTurn * static_cast<double>(n + 1), 2) *
           (std::norm(pulse[n]) - noise);
  }
  return sum;
}

}  // namespace

PhaseFit::PhaseFit(const Folded& folded, std::vector<std::vector<double>> slopes)
    : folded_(folded), slopes_(std::move(slopes)) {
  for (const double weight : folded.weights) squared_weights_.push_back(weight * weight);
  squared_weight_ = std::accumulate(squared_weights_.begin(), squared_weights_.end(), 0.0);
  for (std::vector<double>& term : slopes_) {
    const double mean =
        std::inner_product(term.begin(), term.end(), squared_weights_.begin(), 0.0) /
        squared_weight_;
    for (double& slope : term) slope -= mean;
  }
}

PhaseSolution PhaseFit::start() const { return {{}, {}, {}, folded_.phase_turns}; }

PhaseFit::Pulse PhaseFit::pulse_of(const std::vector<double>& phase_turns, int harmonics) const {
  Pulse pulse(harmonics);
  for (std::size_t j = 0; j < phase_turns.size(); ++j) {
    const std::complex<double> turn = phasor(phase_turns[j]);
    std::complex<double> term = folded_.weights[j] / squared_weight_;
    for (std::complex<double>& sum : pulse) sum += (term *= turn);
  }
  return pulse;
}

double PhaseFit::power_of(const Pulse& pulse) const {
  double sum = 0;
  for (const std::complex<double>& harmonic : pulse) sum += std::norm(harmonic);
  return 2 * squared_weight_ * sum;
}

Matrix PhaseFit::moments(const std::vector<std::size_t>& terms,
                         const std::vector<double>& weights) const {
  Matrix sums(terms.size());
  for (std::size_t a = 0; a < terms.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      double sum = 0;
      for (std::size_t j = 0; j < weights.size(); ++j) {
        sum += weights[j] * slopes_[terms[a]][j] * slopes_[terms[b]][j];
      }
      sums(a, b) = sums(b, a) = sum;
    }
  }
  return sums;
}

std::vector<double> PhaseFit::pulls(const Pulse& pulse,
                                    const std::vector<double>& phase_turns) const {
  std::vector<double> result(phase_turns.size());
  for (std::size_t j = 0; j < result.size(); ++j) {
    const std::complex<double> turn = phasor(phase_turns[j]);
    std::complex<double> term = folded_.weights[j];
    for (std::size_t n = 0; n < pulse.size(); ++n) {
      term *= turn;
      result[j] -=
          2 * kRadiansPerTurn * static_cast<double>(n + 1) * (std::conj(pulse[n]) * term).imag();
    }
  }
  return result;
}

// One Gauss-Newton step, halved until it helps. Returns whether another is worth taking.
bool PhaseFit::improve(PhaseSolution& solution, Pulse& pulse, const Matrix& inverse) const {
  const std::vector<double> pull = pulls(pulse, solution.phase_turns);
  const std::size_t count = solution.terms.size();
  std::vector<double> step(count);
  for (std::size_t b = 0; b < count; ++b) {
    const double gradient =
        std::inner_product(pull.begin(), pull.end(), slopes_[solution.terms[b]].begin(), 0.0);
    for (std::size_t a = 0; a < count; ++a)
      step[a] += inverse(a, b) * gradient / steepness(pulse, 0);
  }
  for (const double length : {1.0, 0.5, 0.2}) {
    std::vector<double> phases = solution.phase_turns;
    for (std::size_t a = 0; a < count; ++a) {
      const std::vector<double>& slope = slopes_[solution.terms[a]];
      for (std::size_t j = 0; j < phases.size(); ++j) phases[j] += length * step[a] * slope[j];
    }
    Pulse sharper = pulse_of(phases, static_cast<int>(pulse.size()));
    const double gain = power_of(sharper) - solution.power;
    if (!(gain > 0)) continue;
    for (std::size_t a = 0; a < count; ++a) solution.changes[a] += length * step[a];
    solution.phase_turns = std::move(phases);
    solution.power += gain;
    pulse = std::move(sharper);
    return gain > kLeastGain;
  }
  return false;
}

// The covariance is A⁻¹ B A⁻¹, with A the curvature of Z²/2 and B the scatter of its gradient.
void PhaseFit::set_uncertainties(PhaseSolution& solution, const Pulse& pulse,
                                 const Matrix& inverse) const {
  std::vector<double> squared_pulls = pulls(pulse, solution.phase_turns);
  for (double& pull : squared_pulls) pull *= pull;
  const Matrix scatter = moments(solution.terms, squared_pulls);
  const double curvature = std::max(steepness(pulse, 1 / squared_weight_), steepness(pulse, 0) / 4);
  solution.noise_gain = std::max(std::accumulate(squared_pulls.begin(), squared_pulls.end(), 0.0) /
                                     squared_weight_ / curvature,
                                 1.0);
  solution.sigmas.clear();
  for (std::size_t i = 0; i < scatter.size(); ++i) {
    double variance = 0;
    for (std::size_t a = 0; a < scatter.size(); ++a) {
      for (std::size_t b = 0; b < scatter.size(); ++b) {
        variance += inverse(i, a) * scatter(a, b) * inverse(b, i);
      }
    }
    solution.sigmas.push_back(std::sqrt(std::abs(variance)) / curvature);
  }
}

PhaseSolution PhaseFit::with_free(PhaseSolution solution, const std::vector<std::size_t>& terms,
                                  int harmonics) const {
  for (const std::size_t term : terms) {
    if (std::find(solution.terms.begin(), solution.terms.end(), term) != solution.terms.end())
      continue;
    solution.terms.push_back(term);
    solution.changes.push_back(0);
  }
  const Matrix inverse = symmetric_inverse(moments(solution.terms, squared_weights_));
  Pulse pulse = pulse_of(solution.phase_turns, harmonics);
  solution.power = power_of(pulse);
  int steps = 0;
  while (steps < kMostSteps && improve(solution, pulse, inverse)) ++steps;
  set_uncertainties(solution, pulse, inverse);
  return solution;
}

}  // namespace spinseek
