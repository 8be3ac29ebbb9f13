#include "app/fit/spin_fraction.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <complex>

#include "app/fit/matrices.h"
#include "app/fit/pulse_template.h"
#include "app/timing/unsteady_terms.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

constexpr Index kTestedHarmonics = 10;
constexpr double kHPerNat = 2.5;

// Gives each photon's chance of being the source's, once its phase is known too. A light photon in
// a narrow peak then counts for much more than its weight. The phase at the faster spin says
// nothing of the count of turns, so noise gains nothing by that.
std::vector<double> source_chances(const TimingModel& faster, const UnitPhotons& photons) {
  const Folded folded = photons.fold(faster);
  const PulseTemplate pulse = fit_template(folded.phase_turns, folded.weights);
  std::vector<double> chances = folded.weights;
  for (std::size_t j = 0; j < chances.size(); ++j) {
    const double weight = chances[j];
    chances[j] = std::max(1 - (1 - weight) / pulse.density(folded.phase_turns[j], weight), 0.0);
  }
  return chances;
}

// A column has one photon's weighted sines and cosines of the harmonics that only this spin has.
MatrixXd other_harmonics(const TimingModel& model, int n, const UnitPhotons& photons,
                         std::span<const double> weights) {
  stop_point();
  const std::vector<double> turns = photons.turns(model);
  MatrixXd terms(2 * kTestedHarmonics, std::ssize(turns));
  for (Index j = 0; j < terms.cols(); ++j) {
    const auto turn = std::polar(1.0, kRadiansPerTurn * fraction_of_turn(turns[j]));
    std::complex<double> term = weights[j];
    for (Index harmonic = 1, row = 0; row < terms.rows(); ++harmonic) {
      term *= turn;
      if (harmonic % n == 0) continue;
      terms(row++, j) = term.real();
      terms(row++, j) = term.imag();
    }
  }
  return terms;
}

// A bright narrow peak, dealt at random into n peaks, gives nearly the same noise to many
// harmonics, and a plain H would count it many times. So the sums of sines and cosines are whitened
// by their own covariance, in the order of their harmonics.
double whitened_h(const Eigen::Ref<const MatrixXd>& terms) {
  MatrixXd covariance = terms * terms.transpose();
  covariance.diagonal().array() += 1e-3 * covariance.diagonal().mean() + 1e-300;
  const VectorXd whitened = covariance.llt().matrixL().solve(terms.rowwise().sum());
  double h = 0;
  for (Index m = 1; m <= kTestedHarmonics; ++m) {
    h = std::max(h, whitened.head(2 * m).squaredNorm() - 4 * static_cast<double>(m - 1));
  }
  return h;
}

}  // namespace

TimingModel at_spin_ratio(const TimingModel& model, double ratio) {
  return with_spin(model, ratio * model.spin[0], ratio * model.f1());
}

// A glitch's step in phase is known only to whole turns of the faster spin, so each takes the best
// of its n values, and those trials are paid for.
SpinFraction spin_fraction(const TimingModel& model, int n, const UnitPhotons& photons) {
  SpinFraction best{at_spin_ratio(model, 1.0 / n)};
  const std::vector<double> chances = source_chances(model, photons);
  const auto h_of = [&](const TimingModel& slower) {
    return whitened_h(other_harmonics(slower, n, photons, chances));
  };
  best.h = h_of(best.model);
  for (std::size_t g = 0; g < model.glitches.size(); ++g) {
    TimingModel tried = best.model;
    for (int step = 1; step < n; ++step) {
      tried.glitches[g].steps[0] += 1.0 / n;
      if (const double h = h_of(tried); h > best.h) best = {tried, h};
    }
  }
  best.h =
      std::max(best.h - kHPerNat * std::log(n) * static_cast<double>(model.glitches.size()), 0.0);
  return best;
}

double fraction_h_in_best_stretch(const TimingModel& model, int n, const UnitPhotons& photons) {
  constexpr Index kSlices = 16;
  const MatrixXd terms =
      other_harmonics(at_spin_ratio(model, 1.0 / n), n, photons, source_chances(model, photons));
  const Index slice = terms.cols() / kSlices;
  double best = 0;
  double stretches = 0;
  for (const Index length : {2, 4, 8}) {
    for (Index first = 0; first + length <= kSlices; first += length / 2, ++stretches)
      best = std::max(best, whitened_h(terms.middleCols(first * slice, length * slice)));
  }
  return std::max(best - kHPerNat * std::log(stretches), 0.0);
}

}  // namespace spinseek
