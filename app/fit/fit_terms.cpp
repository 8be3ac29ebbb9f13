#include "app/fit/fit_terms.h"

#include <algorithm>
#include <cmath>

namespace spinseek {
namespace {

constexpr double kArcsecondsPerRadian = 3600 / kRadiansPerDegree;
constexpr double kMasPerYear = 1000 * kArcsecondsPerRadian * kSecondsPerYear;  // a radian a second

void add_at(std::vector<double>& series, std::size_t order, double change) {
  series.resize(std::max(series.size(), order + 1));
  series[order] += change;
}

void shift_position(SkyPosition& position, Term term, double change) {
  const SkyAxes axes = sky_axes(position);
  if (term == Term::east_motion) {
    position.pm_ra_mas_per_year += change * kMasPerYear;
  } else if (term == Term::north_motion) {
    position.pm_dec_mas_per_year += change * kMasPerYear;
  } else {
    position = position_toward(
        normalised(axes.toward + change * (term == Term::east ? axes.east : axes.north)), position);
  }
}

void shift_orbit(Orbit& orbit, Term term, double change) {
  const bool ell1 = orbit.model == OrbitModel::ell1;
  if (term == Term::a1) orbit.a1_light_seconds += change;
  if (term == Term::fb0) orbit.frequency[0] += change;
  if (term == Term::fb1) add_at(orbit.frequency, 1, change);
  if (term == Term::node) orbit.epoch = orbit.epoch + change;
  if (term == Term::shape1) (ell1 ? orbit.eps1 : orbit.eccentricity) += change;
  if (term == Term::shape2) (ell1 ? orbit.eps2 : orbit.omega_radians) += change;
}

// One that turns the orbit by about 1e-5 of itself.
double small_change(const Orbit& orbit, Term term, const std::vector<Mjd>& arrivals) {
  constexpr double kTurns = 1e-5;
  const double reach = std::max(
      {std::abs(arrivals.front() - orbit.epoch), std::abs(arrivals.back() - orbit.epoch), 1.0});
  if (term == Term::fb0) return kTurns / reach;
  if (term == Term::fb1) return kTurns / (reach * reach);
  return term == Term::node ? kTurns / orbit.frequency[0] : kTurns;
}

}  // namespace

void shift_term(TimingModel& model, Term term, double change) {
  if (term <= Term::f2) {
    add_at(model.spin, static_cast<std::size_t>(term), change);
  } else if (term <= Term::north_motion) {
    if (model.position) shift_position(*model.position, term, change);
  } else if (model.orbit) {
    shift_orbit(*model.orbit, term, change);
  }
}

std::vector<double> phase_slopes(const TimingModel& model, Term term, const UnitPhotons& photons,
                                 const std::vector<Mjd>& arrivals) {
  std::vector<double> slopes(arrivals.size());
  const double hertz = model.spin[0];
  if (term <= Term::f2) {
    for (std::size_t j = 0; j < slopes.size(); ++j) {
      const double t = arrivals[j] - model.epoch;
      slopes[j] = term == Term::f0 ? t : term == Term::f1 ? t * t / 2 : t * t * t / 6;
    }
  } else if (term <= Term::north_motion && model.position) {
    const SkyAxes axes = sky_axes(*model.position);
    const Vec3 axis = term == Term::east || term == Term::east_motion ? axes.east : axes.north;
    for (std::size_t j = 0; j < slopes.size(); ++j) {
      slopes[j] = hertz * dot(photons.observers()[j], axis) *
                  (term >= Term::east_motion ? arrivals[j] - model.epoch : 1);
    }
  } else if (term >= Term::a1 && model.orbit) {
    Orbit changed = *model.orbit;
    const double change = small_change(changed, term, arrivals);
    shift_orbit(changed, term, change);
    for (std::size_t j = 0; j < slopes.size(); ++j) {
      slopes[j] = hertz / change *
                  (model.orbit->delay_seconds(arrivals[j]) - changed.delay_seconds(arrivals[j]));
    }
  }
  return slopes;
}

ParUncertainty par_uncertainty(const TimingModel& model, Term term, double sigma) {
  const Orbit orbit = model.orbit.value_or(circular_orbit(1, 0, model.epoch));
  const bool ell1 = orbit.model == OrbitModel::ell1;
  const double dec = model.position.value_or(SkyPosition{}).dec_degrees * kRadiansPerDegree;
  switch (term) {
    case Term::f0:
    case Term::f1:
    case Term::f2:
      return {"F" + std::to_string(static_cast<int>(term)), sigma};
    case Term::east:
      return {"RAJ", sigma * kArcsecondsPerRadian / 15 / std::cos(dec)};
    case Term::north:
      return {"DECJ", sigma * kArcsecondsPerRadian};
    case Term::east_motion:
      return {"PMRA", sigma * kMasPerYear};
    case Term::north_motion:
      return {"PMDEC", sigma * kMasPerYear};
    case Term::a1:
      return {"A1", sigma};
    case Term::fb0:
      if (orbit.frequency.size() > 1) return {"FB0", sigma};
      return {"PB", sigma / orbit.frequency[0] * orbit.period_days()};
    case Term::node:
      return {ell1 ? "TASC" : "T0", sigma / kSecondsPerDay};
    case Term::shape1:
      return {ell1 ? "EPS1" : "ECC", sigma};
    case Term::shape2:
      return {ell1 ? "EPS2" : "OM", ell1 ? sigma : sigma / kRadiansPerDegree};
    case Term::fb1:
      break;
  }
  return {"FB1", sigma};
}

}  // namespace spinseek
