#include <cmath>

#include "app/timing/par_parts.h"
#include "app/timing/solar_system.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kLargestPlainRate = 1e-7;

// tempo gives small rates in units of 1e-12, and its successors tell by their size.
double small_rate(ParTerms& terms, const std::string& name) {
  const double rate = terms.number(name).value_or(0);
  return std::abs(rate) > kLargestPlainRate ? rate * 1e-12 : rate;
}

// Just over that size, the rate is likelier to be a large plain one than a tiny one of tempo's.
void warn_of_guessed_rates(ParTerms& terms, std::vector<std::string>& warnings) {
  for (const char* name : {"PBDOT", "XPBDOT", "A1DOT"}) {
    const double rate = terms.number(name).value_or(0);
    if (std::abs(rate) <= kLargestPlainRate || std::abs(rate) >= 1e-4) continue;
    warnings.push_back(fmt::format(
        "{} {:g} is taken in units of 1e-12, as tempo2 takes it, so as {:g}; for a rate of {:g}, "
        "write {:g}",
        name, rate, rate * 1e-12, rate, rate * 1e12));
  }
}

Waves read_orbit_waves(ParTerms& terms) {
  Waves waves;
  const std::optional<double> base = terms.number("ORBWAVE_OM", -1);
  for (const auto& [order, name] : terms.series("ORBWAVEC")) {
    waves.set_harmonic(order + 1, needed(base, "ORBWAVE_OM", name),
                       terms.number(fmt::format("ORBWAVES{}", order)).value_or(0),
                       terms.number(name).value_or(0));
    waves.epoch = needed(terms.date("ORBWAVE_EPOCH"), "ORBWAVE_EPOCH", name);
  }
  return waves;
}

std::vector<double> read_orbit_frequency(ParTerms& terms) {
  const bool by_period = !terms.has("FB0");
  const double hertz = by_period
                           ? 1 / kSecondsPerDay / needed(terms.number("PB", 1), "PB or FB0", "A1")
                           : terms.number("FB0", -1).value_or(0);
  if (!(hertz > 1e-12 && hertz < 1)) terms.reject(by_period ? "PB" : "FB0", "is out of range");
  std::vector<double> rates = {hertz};
  const double period_rate = small_rate(terms, "PBDOT") + small_rate(terms, "XPBDOT");
  if (period_rate != 0) rates.push_back(-period_rate * hertz * hertz);
  terms.add_derivatives("FB", rates);
  while (rates.back() == 0) rates.pop_back();
  return rates;
}

void check_model(ParTerms& terms, const std::string& binary) {
  constexpr std::string_view kModelled = "ELL1 ELL1H BT BTX DD DDH DDFWHE DDS DDK T2";
  if (!binary.empty() && !is_one_of(binary, kModelled)) {
    terms.reject("BINARY",
                 "is not modelled; convert it to ELL1 or DD, as PINT's convert_parfile can");
  }
  if (terms.number("A1_2").value_or(0) != 0)
    terms.reject("A1_2", "is a second orbit, which is not modelled");
}

// Reads a term, and keeps it for writing the orbit again.
double take(ParTerms& terms, const std::string& name, Orbit& orbit, int time_power = 0) {
  const std::optional<double> value = terms.number(name, time_power);
  if (value) orbit.variant_terms.emplace_back(name, *value);
  return value.value_or(0);
}

// PINT's rules are followed: with H4, ELL1H has at least seven harmonics, and with neither that nor
// STIGMA it has only the third.
void read_orthometric_shapiro(ParTerms& terms, Orbit& orbit) {
  constexpr double kMostHarmonics = 100;
  const double h3 = take(terms, "H3", orbit, 1);
  double stigma = take(terms, "STIGMA", orbit);
  int harmonics = stigma > 0 ? 0 : 3;
  if (stigma == 0 && h3 != 0 && terms.has("H4")) {
    stigma = take(terms, "H4", orbit, 1) / h3;
    harmonics = static_cast<int>(std::clamp(take(terms, "NHARMS", orbit), 7.0, kMostHarmonics));
  }
  if (std::abs(stigma) > 2) terms.reject(terms.has("STIGMA") ? "STIGMA" : "H4", "is too large");
  orbit.variant = orbit.model == OrbitModel::ell1 ? "ELL1H" : "DDH";
  if (orbit.model == OrbitModel::ell1) {
    orbit.h3_seconds = h3;
    orbit.stigma = stigma;
    orbit.shapiro_harmonics = harmonics;
  } else if (stigma > 0) {
    orbit.sin_inclination = 2 * stigma / (1 + stigma * stigma);
    orbit.companion_solar_masses = h3 / std::pow(stigma, 3) / kSolarMassSeconds;
  }
}

// KOM counts from east toward north. The orbit's annual parallax is left out, since it is under
// 0.2 µs in every known pulsar.
void read_orientation(ParTerms& terms, const std::optional<SkyPosition>& position, Orbit& orbit) {
  const double inclination = take(terms, "KIN", orbit) * kRadiansPerDegree;
  double node = terms.number("KOM").value_or(0) * kRadiansPerDegree;
  orbit.variant = "DDK";
  orbit.sin_inclination = std::sin(inclination);
  if (!(orbit.sin_inclination > 1e-3)) throw InputError("DDK needs a KIN from 0 to 180 degrees");
  const SkyAxes axes = sky_axes(position.value_or(SkyPosition{}));
  if (!terms.has("RAJ") && terms.has("ELONG")) {
    constexpr Vec3 kEclipticPole{0, -0.397776969, 0.917482143};
    const Vec3 east = cross(kEclipticPole, axes.toward);
    node += std::atan2(dot(east, axes.north), dot(east, axes.east));
  }
  orbit.variant_terms.emplace_back("KOM", node / kRadiansPerDegree);
  if (is_one_of(upper_case(terms.word("K96").value_or("Y")), "N 0 F FALSE NO")) {
    orbit.variant_terms.emplace_back("K96", 0);
    return;
  }
  const Vec3 motion = motion_per_second(position.value_or(SkyPosition{}));
  const double east = dot(motion, axes.east);
  const double north = dot(motion, axes.north);
  orbit.a1_dot_by_motion = orbit.a1_light_seconds / std::tan(inclination) *
                           (north * std::cos(node) - east * std::sin(node));
  orbit.omega_dot_by_motion =
      (east * std::cos(node) + north * std::sin(node)) / orbit.sin_inclination;
}

// tempo2's T2 stands for whichever of these its terms call for.
void read_companion(ParTerms& terms, const std::string& binary,
                    const std::optional<SkyPosition>& position, Orbit& orbit) {
  const auto is = [&](std::string_view names, const char* term) {
    return is_one_of(binary, names) || ((binary.empty() || binary == "T2") && terms.has(term));
  };
  const bool is_dd = orbit.model == OrbitModel::dd;
  if (orbit.model == OrbitModel::bt) return;
  if (is("ELL1H DDH DDFWHE", "H3")) return read_orthometric_shapiro(terms, orbit);
  if (is_dd && is("DDK", "KOM")) {
    terms.word("SINI");  // tempo2 writes "SINI KIN" to tie the two.
    read_orientation(terms, position, orbit);
  } else if (is_dd && is("DDS", "SHAPMAX")) {
    orbit.variant = "DDS";
    orbit.sin_inclination = -std::expm1(-take(terms, "SHAPMAX", orbit));
  } else if (terms.has("SINI")) {
    orbit.sin_inclination = upper_case(terms.word("SINI").value_or("")) == "KIN"
                                ? std::sin(terms.number("KIN").value_or(0) * kRadiansPerDegree)
                                : terms.number("SINI").value_or(0);
  } else {
    return;
  }
  orbit.companion_solar_masses =
      orbit.variant.empty() ? terms.number("M2", 1).value_or(0) : take(terms, "M2", orbit, 1);
}

}  // namespace

std::optional<Orbit> read_orbit(ParTerms& terms, const std::optional<SkyPosition>& position,
                                std::vector<std::string>& warnings) {
  const std::string binary = upper_case(terms.word("BINARY").value_or(""));
  if (binary.empty() && terms.number("A1").value_or(0) == 0) return std::nullopt;

  check_model(terms, binary);
  Orbit orbit;
  orbit.a1_light_seconds = needed(terms.number("A1", 1), "A1", "BINARY");
  orbit.a1_dot = small_rate(terms, "A1DOT");
  orbit.frequency = read_orbit_frequency(terms);
  orbit.phase_waves = read_orbit_waves(terms);
  warn_of_guessed_rates(terms, warnings);

  const bool from_periastron = binary.starts_with("BT") || binary.starts_with("DD");
  if (terms.has("TASC") && !(from_periastron && terms.has("T0"))) {
    orbit.epoch = terms.date("TASC").value_or(Mjd{});
    orbit.eps1 = terms.number("EPS1").value_or(0);
    orbit.eps2 = terms.number("EPS2").value_or(0);
    orbit.eps1_dot = small_rate(terms, "EPS1DOT");
    orbit.eps2_dot = small_rate(terms, "EPS2DOT");
  } else {
    orbit.model = binary.starts_with("BT") ? OrbitModel::bt : OrbitModel::dd;
    orbit.epoch = needed(terms.date("T0"), "TASC or T0", "A1");
    orbit.eccentricity = terms.number("ECC").value_or(0);
    orbit.eccentricity_dot = small_rate(terms, "EDOT");
    orbit.omega_radians = terms.number("OM").value_or(0) * kRadiansPerDegree;
    orbit.omega_dot = terms.number("OMDOT", -1).value_or(0) * kRadiansPerDegree / kSecondsPerYear;
    orbit.gamma_seconds = terms.number("GAMMA", 1).value_or(0);
  }
  read_companion(terms, binary, position, orbit);

  const double e = orbit.ellipticity();
  if (!(e >= 0 && e < 1)) throw InputError("the eccentricity, {}, is not from 0 to below 1", e);
  const double speed = kRadiansPerTurn * orbit.frequency[0] * orbit.a1_light_seconds;
  if (!(speed >= 0 && speed < kMaxOrbitSpeed)) {
    terms.reject("A1", "is negative, or too large in light-seconds for the period");
  }
  return orbit;
}

}  // namespace spinseek
