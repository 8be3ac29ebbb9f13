#include "app/follow_up/phase.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/backend/units.h"
#include "kernels/cpu/photon_table.h"

namespace spinseek::follow {

Point point_of(const Parameters& at) {
  Point point{};
  std::ranges::copy(at, point.begin());
  return point;
}

Ranges ranges_of(const Box& box) {
  Ranges ranges{};
  std::ranges::copy(box, ranges.begin());
  return ranges;
}

Parameters parameters_of(const Point& at) {
  Parameters parameters{};
  std::copy_n(at.begin(), kParameterCount, parameters.begin());
  return parameters;
}

WanderTerms wander_terms_of(const Point& at) {
  WanderTerms terms{};
  std::copy_n(at.begin() + kWander, kWanderTerms, terms.begin());
  return terms;
}

Point at_ratio(Point at, double ratio) {
  at[kF0] *= ratio;
  at[kF1] *= ratio;
  at[kF2] *= ratio;
  for (std::size_t term = kWander; term < kSidebands && at[kFb] == 0; ++term) at[term] *= ratio;
  return at;
}

Circle::Circle() {
  for (u32 place = 0; place < points_.size(); ++place) {
    const Turns phase = (2 * place + 1) << (31 - kBits);
    points_[place] = {fixed_cosine(phase, 30) * 0x1p-30, fixed_sine(phase, 30) * 0x1p-30};
  }
}

const Circle& Circle::shared() {
  static const Circle circle;
  return circle;
}

PhaseModel::PhaseModel(const Point& at, Frequency spacing, std::span<const Photon> photons,
                       std::span<const ByDegree> legendre)
    : at_(at),
      spacing_(spacing),
      photons_(photons),
      legendre_(legendre),
      steady_(to_follow_point(parameters_of(at))) {}

std::vector<Turns> PhaseModel::phases() const {
  const Template& where = steady_.where;
  std::vector<Ticks> emitted(photons_.size());
  cpu::emission_times(photons_, where, emitted.data());
  std::vector<Turns> phases(photons_.size());
  std::ranges::transform(emitted, phases.begin(),
                         [&](Ticks time) { return spin_phase(time, steady_); });
  const bool orbits = where.orbit_frequency != 0;
  const double per_node_second = 2 * std::numbers::pi * at_[kF0] * at_[kA1] * at_[kFb];
  for (std::size_t j = 0; j < legendre_.size(); ++j) {
    const double* legendre = &legendre_[j][orbits ? kFirstNodeDegree : kFirstSpinDegree];
    double turns = 0;
    for (std::size_t term = 0; term < kWanderTerms; ++term)
      turns += at_[kWander + term] * legendre[term];
    if (orbits) turns *= per_node_second * circle_[orbit_angle(where, photons_[j].arrival)].real;
    turns += at_[kSidebands] * 0x1p-32 * frequency_phase(spacing_, photons_[j].arrival);
    if (std::abs(turns) < 0x1p30) phases[j] += static_cast<Turns>(static_cast<i64>(turns * 0x1p32));
  }
  return phases;
}

// This calls take(term, slope) for each term that has one, so that a sum need store none.
template <class Take>
void PhaseModel::for_each_slope(std::size_t j, Take take) const {
  const Photon& photon = photons_[j];
  const double hertz = at_[kF0];
  const double seconds = to_seconds(photon.arrival);
  take(kF0, seconds);
  take(kF1, seconds * seconds / 2);
  take(kF2, seconds * seconds * seconds * (1.0 / 6));
  take(kEast, hertz * 0x1p-21 * photon.east);
  take(kNorth, hertz * 0x1p-21 * photon.north);
  const bool orbits = steady_.where.orbit_frequency != 0;
  double per_wander = 1;
  if (orbits) {
    const Turns angle = orbit_angle(steady_.where, photon.arrival);
    const double per_orbit = -2 * std::numbers::pi * hertz * at_[kA1] * circle_[angle].real;
    per_wander = -per_orbit * at_[kFb];
    take(kA1, -hertz * circle_[angle].imaginary);
    take(kFb, per_orbit * (seconds - at_[kTasc]));
    take(kTasc, per_wander);
    take(kEps1, hertz * at_[kA1] / 2 * circle_[2 * angle].real);
    take(kEps2, -hertz * at_[kA1] / 2 * circle_[2 * angle].imaginary);
  }
  if (legendre_.empty()) return;
  const double* legendre = &legendre_[j][orbits ? kFirstNodeDegree : kFirstSpinDegree];
  for (std::size_t term = 0; term < kWanderTerms; ++term)
    take(kWander + term, per_wander * legendre[term]);
  take(kSidebands, frequency_phase(spacing_, photon.arrival) * 0x1p-32);
}

Point PhaseModel::slopes(std::size_t j) const {
  Point slopes{};
  for_each_slope(j, [&](std::size_t term, double slope) { slopes[term] = slope; });
  return slopes;
}

Point PhaseModel::sum_of_slopes(std::span<const double> factors) const {
  Point sums{};
  for (std::size_t j = 0; j < factors.size(); ++j)
    for_each_slope(j, [&](std::size_t term, double slope) { sums[term] += factors[j] * slope; });
  return sums;
}

}  // namespace spinseek::follow
