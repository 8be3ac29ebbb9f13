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

PhaseModel::PhaseModel(const Point& at, std::size_t terms, Frequency spacing,
                       const WanderBasis& basis)
    : at_(at),
      terms_(terms),
      spacing_(spacing),
      basis_(basis),
      steady_(to_follow_point(parameters_of(at))) {}

std::vector<Turns> PhaseModel::phases(std::span<const Photon> photons) const {
  std::vector<Ticks> emitted(photons.size());
  cpu::emission_times(photons, steady_.where, emitted.data());
  std::vector<Turns> phases(photons.size());
  std::ranges::transform(emitted, phases.begin(),
                         [&](Ticks time) { return spin_phase(time, steady_); });
  if (terms_ == kParameterCount) return phases;
  for (std::size_t j = 0; j < photons.size(); ++j) {
    const Point slope = slopes(photons[j]);
    double turns = 0;
    for (std::size_t term = kParameterCount; term < terms_; ++term)
      turns += at_[term] * slope[term];
    if (std::abs(turns) < 0x1p30) phases[j] += static_cast<Turns>(static_cast<i64>(turns * 0x1p32));
  }
  return phases;
}

Point PhaseModel::slopes(const Photon& photon) const {
  const double hertz = at_[kF0];
  const double seconds = to_seconds(photon.arrival);
  Point slope{seconds, seconds * seconds / 2, hertz * 0x1p-21 * photon.east,
              hertz * 0x1p-21 * photon.north};
  slope[kF2] = slope[kF1] * seconds * (1.0 / 3);
  const Template& where = steady_.where;
  const bool orbits = where.orbit_frequency != 0;
  if (orbits) {
    const Turns angle = orbit_angle(where, photon.arrival);
    const double per_orbit = -2 * std::numbers::pi * hertz * at_[kA1] * circle_[angle].real;
    slope[kA1] = -hertz * circle_[angle].imaginary;
    slope[kFb] = per_orbit * (seconds - at_[kTasc]);
    slope[kTasc] = -per_orbit * at_[kFb];
    slope[kEps1] = hertz * at_[kA1] / 2 * circle_[2 * angle].real;
    slope[kEps2] = -hertz * at_[kA1] / 2 * circle_[2 * angle].imaginary;
  }
  if (terms_ == kParameterCount) return slope;

  const ByDegree legendre = basis_.legendre(photon.arrival);
  for (std::size_t term = 0; term < kWanderTerms; ++term) {
    slope[kWander + term] = orbits ? slope[kTasc] * legendre[kFirstNodeDegree + term]
                                   : legendre[kFirstSpinDegree + term];
  }
  slope[kSidebands] = frequency_phase(spacing_, photon.arrival) * 0x1p-32;
  return slope;
}

}  // namespace spinseek::follow
