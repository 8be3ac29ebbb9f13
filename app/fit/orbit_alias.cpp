// 1. Sum the photons' phasors in bins of orbital phase and of time, within which the error hardly
// changes.
// 2. Set the period and the spin for the most power in short arcs of the orbit.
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
// The climb has some 10^8 places, and noise adds this much power at any of them once in 10^4 times.
constexpr double kLeastAddedPower = 28;

using Sums = Eigen::Array<std::complex<double>, kOrbitBins, 1>;

// A column holds one slice of the span.
constexpr int kTimeSlices = 16;
using SlicedSums = Eigen::Array<std::complex<double>, kOrbitBins, kTimeSlices>;

// The sums are scaled so that the squared modulus of their total is the power.
SlicedSums binned_sums(const Folded& folded, Range seconds, double node_seconds, double orbit_hertz,
                       int harmonic) {
  SlicedSums sums = SlicedSums::Zero();
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    const double time = folded.emitted_seconds[j];
    const double orbits = orbit_hertz * (time - node_seconds);
    const int bin = static_cast<int>(kOrbitBins * (orbits - std::floor(orbits))) % kOrbitBins;
    const int slice = static_cast<int>(kTimeSlices * (time - seconds.low) / seconds.width());
    sums(bin, std::min(slice, kTimeSlices - 1)) +=
        std::polar(folded.weights[j], kRadiansPerTurn * harmonic * folded.phase_turns[j]);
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

  // By the end of the span, a drift moves the node by so many orbits and the pulse by so many
  // turns.
  struct Drift {
    Sums sums;
    double orbits = 0;
    double turns = 0;
  };
  Drift best_drift(const SlicedSums& sliced, const Freedoms& freedoms) const {
    constexpr double kSpinRadians = 0.7;
    const int node_steps = freedoms[Term::fb0].mode == Freedom::fixed ? 0 : 8;
    const int spin_steps = freedoms[Term::f0].mode == Freedom::fixed ? 0 : 6;
    Drift best{sliced.rowwise().sum()};
    for (int node = -node_steps; node <= node_steps; ++node) {
      for (int spin = -spin_steps; spin <= spin_steps; ++spin) {
        Drift tried{Sums::Zero(), node * units_[2], spin * kSpinRadians / kRadiansPerTurn};
        const Sums at_end = (tried.orbits * radians_.col(2).array() + spin * kSpinRadians) *
                            std::complex<double>(0, 1);
        const Sums turn = (at_end * (2.0 / kTimeSlices)).exp();
        Sums phasors = (at_end * (1.0 / kTimeSlices - 1)).exp();
        for (int slice = 0; slice < kTimeSlices; ++slice, phasors *= turn)
          tried.sums += sliced.col(slice) * phasors;
        if (power_in_arcs(tried.sums, kShortestArc) > power_in_arcs(best.sums, kShortestArc))
          best = tried;
      }
    }
    return best;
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
  const Orbit& orbit = *model.orbit;
  const Folded folded = photons.fold(model);
  const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
  const Range seconds{first, last};
  if (!(seconds.width() > 0)) return std::nullopt;
  const auto sums_of = [&](int harmonic) {
    return binned_sums(folded, seconds, orbit.ascending_node() - model.epoch, orbit.frequency[0],
                       harmonic);
  };
  const auto in_arcs = [](const SlicedSums& sums) {
    return power_in_arcs(sums.rowwise().sum(), kShortestArc);
  };
  const std::array both{sums_of(1), sums_of(2)};
  const int harmonic = in_arcs(both[1]) > in_arcs(both[0]) ? 2 : 1;
  const SlicedSums& sliced = both.at(harmonic - 1);
  const double power = power_in_arcs(sliced.rowwise().sum(), kOrbitBins);
  const double needed = std::max(kLeastGain * power, power + kLeastAddedPower);

  const ArcClimb climb(orbit, harmonic * model.spin[0], start.freedoms);
  const ArcClimb::Drift drift = climb.best_drift(sliced, start.freedoms);
  if (!(power_in_arcs(drift.sums, kShortestArc) > needed)) return std::nullopt;
  const Move move = climb.summit(drift.sums);
  if (!(climb.power(drift.sums, move, kOrbitBins) > needed)) return std::nullopt;

  const Mjd middle = model.epoch + seconds.middle();
  const double half_span = seconds.width() / 2;
  start.guess = model;
  add_orbits(start.guess.orbit.emplace(moved_orbit(orbit, move)), middle,
             {0, drift.orbits / half_span});
  const double hertz = (move[0] * orbit.frequency[0] + drift.turns / half_span) / harmonic;
  for (TimingModel* some : {&start.model, &start.guess}) add_turns(*some, middle, {0, hertz});
  return start;
}

std::pair<FitStart, LastFit> fit_past_orbit_aliases(FitStart start, LastFit fit,
                                                    const UnitPhotons& photons) {
  constexpr int kMostClimbs = 6;
  for (int climb = 0; climb < kMostClimbs; ++climb) {
    const std::optional<FitStart> moved = past_orbit_alias(start, fit.model, photons);
    if (!moved) break;
    LastFit other = last_fit(*moved, photons);
    if (!(other.h > fit.h)) break;
    std::tie(start, fit) = std::pair(*moved, std::move(other));
  }
  return {std::move(start), std::move(fit)};
}

}  // namespace spinseek
