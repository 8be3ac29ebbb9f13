#include "app/timing/orbit.h"

#include <algorithm>

#include "app/timing/solar_system.h"

namespace spinseek {
namespace {

// Solves M = E − e sin E for M from −π to π. From this start, Newton's method converges for e < 1.
double eccentric_anomaly(double mean, double e) {
  double anomaly = e < 0.5 ? mean : std::copysign(std::numbers::pi, mean);
  for (int round = 0; round < 50; ++round) {
    const double step = (anomaly - e * std::sin(anomaly) - mean) / (1 - e * std::cos(anomaly));
    anomaly -= step;
    if (!(std::abs(step) > 1e-13)) break;
  }
  return anomaly;
}

// This is −2 (H3/ς³) ln(1 + ς² − 2ς sin Φ) at the angle Φ from the node, whose harmonic k is
// 4 H3 ς^(k−3) cos(k (Φ − π/2)) / k.
double orthometric_shapiro(const Orbit& orbit, double angle) {
  const double ratio = orbit.stigma;
  if (orbit.h3_seconds == 0) return 0;
  if (orbit.shapiro_harmonics == 0) {
    return -2 * orbit.h3_seconds / std::pow(ratio, 3) *
           std::log(std::max(1 + ratio * ratio - 2 * ratio * std::sin(angle), 1e-12));
  }
  double sum = 0;
  for (int k = 3; k <= orbit.shapiro_harmonics; ++k)
    sum += std::pow(ratio, k - 3) * std::cos(k * (angle - std::numbers::pi / 2)) / k;
  return 4 * orbit.h3_seconds * sum;
}

struct Delay {
  double seconds = 0;
  double rate = 0;  // the Roemer delay's derivative by time
};

// Returns the delay of light that leaves the pulsar at this time (Damour and Deruelle 1986): a1 d +
// γ sin E − 2 T☉ m₂ ln(1 − e cos E − d sin i), where d = sin ω (cos E − e) + √(1 − e²) cos ω sin E.
Delay delay_at(const Orbit& orbit, Mjd time) {
  const double since = time - orbit.epoch;
  const double a1 = orbit.a1_light_seconds + (orbit.a1_dot + orbit.a1_dot_by_motion) * since;
  const double motion = kRadiansPerTurn * orbit.frequency.front();
  double orbits = cycles_after(since, orbit.frequency) + orbit.phase_waves.at(time);
  double e = orbit.eccentricity + orbit.eccentricity_dot * since;
  double omega = orbit.omega_radians + orbit.omega_dot_by_motion * since;
  double offset = 0;
  if (orbit.model == OrbitModel::ell1) {
    // ELL1 is the same ellipse, timed from the node and without its constant term.
    const double eps1 = orbit.eps1 + orbit.eps1_dot * since;
    const double eps2 = orbit.eps2 + orbit.eps2_dot * since;
    e = std::hypot(eps1, eps2);
    omega = std::atan2(eps1, eps2);
    offset = 1.5 * a1 * eps1 + orthometric_shapiro(orbit, kRadiansPerTurn * orbits);
    orbits -= omega / kRadiansPerTurn;
  }
  e = std::clamp(e, 0.0, 0.999999);

  const double whole = std::round(orbits);
  const double anomaly = eccentric_anomaly(kRadiansPerTurn * (orbits - whole), e);
  if (orbit.model == OrbitModel::bt) omega += orbit.omega_dot * since;
  if (orbit.model == OrbitModel::dd) {
    const double true_anomaly = 2 * std::atan2(std::sqrt(1 + e) * std::sin(anomaly / 2),
                                               std::sqrt(1 - e) * std::cos(anomaly / 2));
    omega += orbit.omega_dot / motion * (true_anomaly + kRadiansPerTurn * whole);
  }

  const double sine = std::sin(anomaly);
  const double cosine = std::cos(anomaly);
  const double along_major = std::sin(omega);
  const double along_minor = std::cos(omega) * std::sqrt(1 - e * e);
  const double radius = 1 - e * cosine;
  const double depth = along_major * (cosine - e) + along_minor * sine;
  const double shapiro = -2 * kSolarMassSeconds * orbit.companion_solar_masses *
                         std::log(std::max(radius - orbit.sin_inclination * depth, 1e-12));
  return {a1 * depth + offset + orbit.gamma_seconds * sine + shapiro,
          a1 * motion * (along_minor * cosine - along_major * sine) / radius};
}

}  // namespace

double cycles_after(double seconds, const std::vector<double>& rates) {
  double sum = 0;
  for (std::size_t n = rates.size(); n > 0; --n) {
    sum = (sum + rates[n - 1]) * seconds / static_cast<double>(n);
  }
  return sum;
}

const char* model_name(OrbitModel model) {
  return model == OrbitModel::ell1 ? "ELL1" : model == OrbitModel::bt ? "BT" : "DD";
}

void Waves::set_harmonic(std::size_t n, double base, double sine, double cosine) {
  if (sine == 0 && cosine == 0) return;
  while (terms.size() < n) {
    terms.push_back({base * static_cast<double>(terms.size() + 1), 0, 0});
  }
  terms[n - 1].sine = sine;
  terms[n - 1].cosine = cosine;
}

double Waves::at(Mjd time) const {
  double sum = 0;
  for (const Term& term : terms) {
    const double angle = term.radians_per_second * (time - epoch);
    sum += term.sine * std::sin(angle) + term.cosine * std::cos(angle);
  }
  return sum;
}

Mjd Orbit::ascending_node() const {
  if (model == OrbitModel::ell1) return epoch;
  return epoch - omega_radians / (kRadiansPerTurn * frequency.front());
}

double Orbit::ellipticity() const {
  return model == OrbitModel::ell1 ? std::hypot(eps1, eps2) : eccentricity;
}

double Orbit::delay_seconds(Mjd arrival) const {
  Delay delay = delay_at(*this, arrival);
  // BT's parameters are fitted with the first order alone, so its definition stops there.
  if (model == OrbitModel::bt) return delay.seconds * (1 - delay.rate);

  // Newton's method finds the time of emission. Two rounds leave an error of a1 (v/c)⁷.
  double seconds = delay.seconds / (1 + delay.rate);
  delay = delay_at(*this, arrival - seconds);
  seconds += (delay.seconds - seconds) / (1 + delay.rate);
  return seconds;
}

Orbit circular_orbit(double period_days, double a1_light_seconds, Mjd ascending_node) {
  Orbit orbit;
  orbit.epoch = ascending_node;
  orbit.frequency = {1 / (period_days * kSecondsPerDay)};
  orbit.a1_light_seconds = a1_light_seconds;
  return orbit;
}

}  // namespace spinseek
