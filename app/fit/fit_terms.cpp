#include "app/fit/fit_terms.h"

#include <algorithm>
#include <cmath>

namespace spinseek {
namespace {

constexpr std::array<const char*, kTermCount> kNames{
    "offset", "f0",  "f1",  "f2",    "f3",     "position", "pm",        "a1",          "tasc",
    "pb",     "fb1", "ecc", "noise", "wander", "glitch",   "glitch-f1", "glitch-decay"};
constexpr std::array<const char*, kTermCount> kParKeys{
    "",           "F0", "F1",        "F2",     "F3",        "RAJ DECJ",
    "PMRA PMDEC", "A1", "TASC T0",   "PB FB0", "PBDOT FB1", "EPS1 EPS2 ECC OM",
    "",           "",   "GLPH GLF0", "GLF1",   "GLF0D"};

// Given a polynomial's value and derivatives at one time, returns them this much later.
std::vector<double> moved(const std::vector<double>& derivatives, double seconds) {
  std::vector<double> later(derivatives.size());
  for (std::size_t n = 0; n < later.size(); ++n) {
    for (std::size_t k = later.size(); k-- > n;) {
      later[n] = later[n] * seconds / static_cast<double>(k - n + 1) + derivatives[k];
    }
  }
  return later;
}

// Adds a polynomial in phase, given at a time `seconds` earlier, to a frequency and its
// derivatives. Returns the constant that is left over.
double add_rates(std::vector<double>& rates, std::vector<double> change, double seconds) {
  while (!change.empty() && change.back() == 0) change.pop_back();
  if (change.empty()) return 0;
  change = moved(change, seconds);
  rates.resize(std::max(rates.size(), change.size() - 1));
  for (std::size_t n = 1; n < change.size(); ++n) rates[n - 1] += change[n];
  return change[0];
}

// Moves the epoch to where this many orbits have passed.
void advance(Orbit& orbit, double orbits) {
  double seconds = 0;
  for (int round = 0; round < 5; ++round) {
    seconds += (orbits - cycles_after(seconds, orbit.frequency)) / orbit.frequency[0];
  }
  orbit.epoch = orbit.epoch + seconds;
  orbit.frequency = moved(orbit.frequency, seconds);
  orbit.a1_light_seconds += (orbit.a1_dot + orbit.a1_dot_by_motion) * seconds;
  orbit.eps1 += orbit.eps1_dot * seconds;
  orbit.eps2 += orbit.eps2_dot * seconds;
  orbit.eccentricity += orbit.eccentricity_dot * seconds;
  orbit.omega_radians += (orbit.omega_dot + orbit.omega_dot_by_motion) * seconds;
}

}  // namespace

const char* term_name(Term term) { return kNames[static_cast<std::size_t>(term)]; }
const char* par_keys(Term term) { return kParKeys[static_cast<std::size_t>(term)]; }

std::optional<Term> term_named(std::string_view name) {
  const auto* const found = std::find(kNames.begin() + 1, kNames.end(), name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Term>(found - kNames.begin());
}

void add_turns(TimingModel& model, Mjd about, const std::vector<double>& derivatives) {
  add_rates(model.spin, derivatives, model.epoch - about);
}

void add_orbits(Orbit& orbit, Mjd about, const std::vector<double>& derivatives) {
  const double ahead = add_rates(orbit.frequency, derivatives, orbit.epoch - about);
  if (ahead != 0) advance(orbit, -ahead);
}

Orbit counted_from(Orbit orbit, Mjd date) {
  advance(orbit, std::round(cycles_after(date - orbit.epoch, orbit.frequency)));
  return orbit;
}

void add_eccentricity(Orbit& orbit, double eps1, double eps2) {
  if (orbit.model == OrbitModel::ell1) {
    orbit.eps1 += eps1;
    orbit.eps2 += eps2;
  } else if (eps1 != 0 || eps2 != 0) {
    eps1 += orbit.eccentricity * std::sin(orbit.omega_radians);
    eps2 += orbit.eccentricity * std::cos(orbit.omega_radians);
    const double turn =
        std::remainder(std::atan2(eps1, eps2) - orbit.omega_radians, kRadiansPerTurn);
    orbit.eccentricity = std::hypot(eps1, eps2);
    orbit.omega_radians += turn;
    advance(orbit, turn / kRadiansPerTurn);
  }
}

void add_angles(SkyPosition& position, double east_radians, double north_radians) {
  if (east_radians == 0 && north_radians == 0) return;
  const SkyAxes axes = sky_axes(position);
  position = position_toward(
      normalised(axes.toward + east_radians * axes.east + north_radians * axes.north), position);
}

Orbit portable_orbit(const Orbit& orbit, double spin_hertz) {
  constexpr double kUnseenTurns = 0.003;
  const double second_order =
      std::pow(orbit.ellipticity(), 2) * orbit.a1_light_seconds * spin_hertz;
  if (orbit.model != OrbitModel::ell1 || second_order < kUnseenTurns || !orbit.variant.empty() ||
      orbit.frequency.size() > 2 || orbit.eps1_dot != 0 || orbit.eps2_dot != 0) {
    return orbit;
  }
  Orbit ellipse = orbit;
  ellipse.model = OrbitModel::dd;
  ellipse.eps1 = ellipse.eps2 = 0;
  add_eccentricity(ellipse, orbit.eps1, orbit.eps2);
  // ELL1 leaves this constant out of the delay.
  ellipse.epoch = ellipse.epoch + 1.5 * orbit.a1_light_seconds * orbit.eps1;
  return ellipse;
}

}  // namespace spinseek
