// 1. Sum the photons' phasors in bins of orbital phase, within which the error hardly changes.
// 2. Stop unless the bins hold much more power apart than together.
// 3. Over a grid of the orbit's errors and of k, find the phases that best line the bins up.
#include "app/fit/orbit_alias.h"

#include <Eigen/Core>
#include <array>
#include <complex>
#include <functional>

#include "app/timing/unsteady_terms.h"

namespace spinseek {
namespace {

constexpr int kOrbitBins = 64;
constexpr int kMostSidebands = 8;
constexpr double kStepRadians = 0.8;
constexpr int kMostOrbitSteps = 12;
constexpr int kMostEccentricSteps = 3;
// No sideband has over 0.34 of the power.
constexpr double kLeastGain = 1.8;
// Noise adds this much power at the best of the grid's points once in 20,000 times.
constexpr double kLeastAddedPower = 23;

using Sums = Eigen::Array<std::complex<double>, kOrbitBins, 1>;
using Angles = Eigen::Array<double, kOrbitBins, 1>;

Sums turned_by(const Angles& radians) { return (radians * std::complex<double>(0, 1)).exp(); }

// The sums are scaled so that the squared modulus of their total is the power.
Sums binned_sums(const Folded& folded, const TimingModel& model, int harmonic) {
  const Orbit& orbit = model.orbit.value();
  const double node = orbit.ascending_node() - model.epoch;
  Sums sums = Sums::Zero();
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    const double orbits = orbit.frequency[0] * (folded.emitted_seconds[j] - node);
    const int bin =
        std::min(static_cast<int>(kOrbitBins * (orbits - std::floor(orbits))), kOrbitBins - 1);
    sums[bin] += std::polar(folded.weights[j], kRadiansPerTurn * harmonic * folded.phase_turns[j]);
  }
  return sums / std::sqrt(sum_of_squares(folded.weights));
}

double power_apart(const Sums& sums) { return kOrbitBins * (sums.abs2().sum() - 1); }

// One term of the orbit, with the radians that a step in it adds to each bin.
struct Axis {
  std::function<void(Orbit&, double)> change;
  int most_steps = 0;
  double step = 0;
  Angles radians = Angles::Zero();

  void measure(const Orbit& orbit, double hertz) {
    constexpr double kSmall = 1e-6;
    Orbit changed = orbit;
    change(changed, kSmall);
    for (int bin = 0; bin < kOrbitBins; ++bin) {
      const Mjd time = orbit.ascending_node() + (bin + 0.5) / kOrbitBins / orbit.frequency[0];
      radians[bin] = kRadiansPerTurn * hertz *
                     (orbit.delay_seconds(time) - changed.delay_seconds(time)) / kSmall;
    }
    const double swing = (radians.maxCoeff() - radians.minCoeff()) / 2;
    if (!(swing > 0)) most_steps = 0;
    step = swing > 0 ? kStepRadians / swing : 0;
    radians *= step;
  }
};

// The points of two axes' grid, as rows of phasors.
struct Plane {
  Plane(const Axis& first, const Axis& second)
      : phasors((2 * first.most_steps + 1) * (2 * second.most_steps + 1), kOrbitBins) {
    for (int i = -first.most_steps; i <= first.most_steps; ++i) {
      for (int j = -second.most_steps; j <= second.most_steps; ++j) {
        phasors.row(std::ssize(steps)) = turned_by(i * first.radians + j * second.radians);
        steps.push_back({i, j});
      }
    }
  }

  Eigen::MatrixXcd phasors;
  std::vector<std::array<int, 2>> steps;
};

}  // namespace

std::optional<FitStart> past_orbit_alias(FitStart start, const TimingModel& model,
                                         const UnitPhotons& photons) {
  const auto if_free = [&](Term term, int steps) {
    return start.freedoms[term].mode == Freedom::fixed ? 0 : steps;
  };
  if (!model.orbit) return std::nullopt;
  const Folded folded = photons.fold(model);
  const std::array both{binned_sums(folded, model, 1), binned_sums(folded, model, 2)};
  const int harmonic = power_apart(both[1]) > power_apart(both[0]) ? 2 : 1;
  const Sums& sums = both.at(harmonic - 1);
  const double power = std::norm(sums.sum());
  const double needed = std::max(kLeastGain * power, power + kLeastAddedPower);
  if (!(power_apart(sums) > needed)) return std::nullopt;

  std::array<Axis, 4> axes{{
      {[](Orbit& o, double by) { o.a1_light_seconds += by; }, if_free(Term::a1, kMostOrbitSteps)},
      {[](Orbit& o, double by) { add_orbits(o, o.epoch, {by}); },
       if_free(Term::node, kMostOrbitSteps)},
      {[](Orbit& o, double by) { add_eccentricity(o, by, 0); },
       if_free(Term::eccentricity, kMostEccentricSteps)},
      {[](Orbit& o, double by) { add_eccentricity(o, 0, by); },
       if_free(Term::eccentricity, kMostEccentricSteps)},
  }};
  for (Axis& axis : axes) axis.measure(*model.orbit, harmonic * model.spin[0]);
  const Plane round(axes[0], axes[1]);
  const Plane oval(axes[2], axes[3]);
  const Angles one_turn =
      (Angles::LinSpaced(0, kOrbitBins - 1) + 0.5) * kRadiansPerTurn / kOrbitBins;

  double best = needed;
  std::optional<TimingModel> stronger;
  const int sidebands = if_free(Term::f0, kMostSidebands);
  for (int k = -sidebands; k <= sidebands; ++k) {
    const Sums moved = sums * turned_by(k * one_turn);
    Eigen::Index row = 0;
    Eigen::Index column = 0;
    const double top = (round.phasors * (moved.matrix().asDiagonal() * oval.phasors.transpose()))
                           .cwiseAbs2()
                           .maxCoeff(&row, &column);
    if (!(top > best)) continue;
    best = top;
    TimingModel there = model;
    add_turns(there, model.epoch, {0, k * model.orbit->frequency[0] / harmonic});
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const int steps = i < 2 ? round.steps[row].at(i) : oval.steps[column].at(i - 2);
      axes.at(i).change(there.orbit.value(), steps * axes.at(i).step);
    }
    stronger = std::move(there);
  }
  if (!stronger) return std::nullopt;
  add_turns(start.model, model.epoch, {0, stronger->spin[0] - model.spin[0]});
  start.guess = std::move(*stronger);
  return start;
}

}  // namespace spinseek
