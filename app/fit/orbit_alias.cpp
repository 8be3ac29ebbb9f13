// 1. Sum the photons' phasors in bins of orbital phase, within which the error hardly changes.
// 2. Set the period for the most power in short arcs of the orbit, which the other errors leave.
// 3. Stop unless those arcs hold more power apart than together.
// 4. Climb in k and in the orbit's terms, to line the bins up over ever longer arcs.
#include "app/fit/orbit_alias.h"

#include <Eigen/Core>
#include <array>
#include <complex>

#include "app/fit/fit_terms.h"
#include "app/timing/unsteady_terms.h"

namespace spinseek {
namespace {

constexpr int kOrbitBins = 128;
constexpr int kShortestArc = 4;
// The first steps add this many radians of pulse phase in a radian of the orbit.
constexpr double kFirstStep = 8;
constexpr double kLeastGain = 1.15;
// The climb has some 10^7 places, and noise adds this much power at any of them once in 10^4 times.
constexpr double kLeastAddedPower = 25;

using Sums = Eigen::Array<std::complex<double>, kOrbitBins, 1>;

// The sums are scaled so that the squared modulus of their total is the power.
Sums binned_sums(const Folded& folded, const TimingModel& model, const Orbit& orbit, int harmonic) {
  const double node = orbit.ascending_node() - model.epoch;
  Sums sums = Sums::Zero();
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    const double orbits = orbit.frequency[0] * (folded.emitted_seconds[j] - node);
    const int bin = static_cast<int>(kOrbitBins * (orbits - std::floor(orbits))) % kOrbitBins;
    sums[bin] += std::polar(folded.weights[j], kRadiansPerTurn * harmonic * folded.phase_turns[j]);
  }
  return sums / std::sqrt(sum_of_squares(folded.weights));
}

// Estimates the whole power, less the noise, from all the arcs of so many bins.
double power_in_arcs(const Sums& sums, int bins) {
  std::complex<double> arc = sums.tail(bins).sum();
  double squares = 0;
  for (int bin = 0; bin < kOrbitBins; ++bin) {
    arc += sums[bin] - sums[(bin + kOrbitBins - bins) % kOrbitBins];
    squares += std::norm(arc);
  }
  return (squares / bins - 1) * kOrbitBins / bins;
}

struct BinnedOrbit {
  Orbit orbit;
  Sums sums;
};

// Each step moves the pulse by up to a radian, at either end of the span.
BinnedOrbit with_best_period(BinnedOrbit best, TimingModel model, const UnitPhotons& photons,
                             Range seconds, int harmonic) {
  constexpr int kMostSteps = 8;
  const double turns_per_orbit =
      kRadiansPerTurn * harmonic * model.spin[0] * best.orbit.a1_light_seconds;
  const double step_hertz = 2 / (kRadiansPerTurn * turns_per_orbit * seconds.width());
  if (!std::isfinite(step_hertz)) return best;
  for (const double way : {1, -1}) {
    int steps = 0;
    for (; steps < kMostSteps; ++steps) {
      Orbit& orbit = model.orbit.emplace(best.orbit);
      add_orbits(orbit, model.epoch + seconds.middle(), {0, way * step_hertz});
      const Sums sums = binned_sums(photons.fold(model), model, orbit, harmonic);
      if (!(power_in_arcs(sums, kShortestArc) > power_in_arcs(best.sums, kShortestArc))) break;
      best = {orbit, sums};
    }
    if (steps > 0) break;
  }
  return best;
}

// A move has k, and then changes of the orbit's size, its node and its eccentricity's two parts.
constexpr int kMoveTerms = 5;
using Move = Eigen::Matrix<double, kMoveTerms, 1>;
constexpr std::array kMovedTerms{Term::f0, Term::a1, Term::node, Term::eccentricity,
                                 Term::eccentricity};

Orbit moved_orbit(Orbit orbit, const Move& move) {
  orbit.a1_light_seconds += move[1];
  add_orbits(orbit, orbit.epoch, {move[2]});
  add_eccentricity(orbit, move[3], move[4]);
  return orbit;
}

class ArcClimb {
 public:
  ArcClimb(const Orbit& orbit, double hertz, const Freedoms& freedoms) {
    constexpr double kSmall = 1e-6;
    for (int term = 0; term < kMoveTerms; ++term) {
      const Orbit changed = moved_orbit(orbit, kSmall * Move::Unit(term));
      for (int bin = 0; bin < kOrbitBins; ++bin) {
        const double orbits = (bin + 0.5) / kOrbitBins;
        const Mjd time = orbit.ascending_node() + orbits / orbit.frequency[0];
        const double earlier = orbit.delay_seconds(time) - changed.delay_seconds(time);
        radians_(bin, term) = kRadiansPerTurn * (term == 0 ? orbits : hertz * earlier / kSmall);
      }
      const auto column = radians_.col(term);
      const double steepest =
          (column.tail<kOrbitBins - 1>() - column.head<kOrbitBins - 1>()).cwiseAbs().maxCoeff();
      const bool moves = steepest > 0 && freedoms[kMovedTerms.at(term)].mode != Freedom::fixed;
      units_[term] = moves ? kRadiansPerTurn / kOrbitBins / steepest : 0;
    }
  }

  double power(const Sums& sums, const Move& move, int bins) const {
    return power_in_arcs(sums * ((radians_ * move).array() * std::complex<double>(0, 1)).exp(),
                         bins);
  }

  Move summit(const Sums& sums) const {
    constexpr int kNeighbours = 3 * 3 * 3 * 3 * 3;
    constexpr int kMostSteps = 8;
    Move best = Move::Zero();
    for (int bins = kShortestArc; bins <= kOrbitBins; bins *= 2) {
      Move steps = units_ * std::max(kFirstStep * kShortestArc / bins, 0.5);
      steps[0] = std::ceil(std::round(2 * steps[0]) / 2);  // k stays whole
      double highest = power(sums, best, bins);
      for (int step = 0; step < kMostSteps; ++step) {
        const Move from = best;
        for (int neighbour = 0; neighbour < kNeighbours; ++neighbour) {
          Move tried = from;
          for (int term = 0, digits = neighbour; term < kMoveTerms; ++term, digits /= 3)
            tried[term] += (digits % 3 - 1) * steps[term];
          if (const double there = power(sums, tried, bins); there > highest)
            std::tie(highest, best) = std::pair(there, tried);
        }
        if (best == from) break;
      }
    }
    return best;
  }

 private:
  Eigen::Matrix<double, kOrbitBins, kMoveTerms> radians_;  // that a term adds to a bin's phase
  Move units_;  // Each adds at most a radian of phase in a radian of the orbit, or is 0 if fixed.
};

}  // namespace

std::optional<FitStart> past_orbit_alias(FitStart start, const TimingModel& model,
                                         const UnitPhotons& photons) {
  if (!model.orbit) return std::nullopt;
  const Folded folded = photons.fold(model);
  const std::array both{binned_sums(folded, model, *model.orbit, 1),
                        binned_sums(folded, model, *model.orbit, 2)};
  const int harmonic =
      power_in_arcs(both[1], kShortestArc) > power_in_arcs(both[0], kShortestArc) ? 2 : 1;
  BinnedOrbit binned{*model.orbit, both.at(harmonic - 1)};
  const double power = power_in_arcs(binned.sums, kOrbitBins);
  if (start.freedoms[Term::fb0].mode != Freedom::fixed) {
    const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
    binned = with_best_period(binned, model, photons, {first, last}, harmonic);
  }
  const auto& [orbit, sums] = binned;
  const double needed = std::max(kLeastGain * power, power + kLeastAddedPower);
  if (!(power_in_arcs(sums, kShortestArc) > needed)) return std::nullopt;

  const ArcClimb climb(orbit, harmonic * model.spin[0], start.freedoms);
  const Move move = climb.summit(sums);
  if (!(climb.power(sums, move, kOrbitBins) > needed)) return std::nullopt;
  start.guess = model;
  start.guess.orbit = moved_orbit(orbit, move);
  for (TimingModel* some : {&start.model, &start.guess})
    add_turns(*some, model.epoch, {0, move[0] * orbit.frequency[0] / harmonic});
  return start;
}

}  // namespace spinseek
