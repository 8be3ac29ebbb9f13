#include <cmath>

#include "app/timing/par_parts.h"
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

}  // namespace

std::optional<Orbit> read_orbit(ParTerms& terms, std::vector<std::string>& warnings) {
  const std::string binary = upper_case(terms.word("BINARY").value_or(""));
  if (binary.empty() && terms.number("A1").value_or(0) == 0) return std::nullopt;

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
  // tempo2 writes "SINI KIN" to tie the two.
  if (orbit.model != OrbitModel::bt && terms.has("SINI")) {
    orbit.sin_inclination = upper_case(terms.word("SINI").value_or("")) == "KIN"
                                ? std::sin(terms.number("KIN").value_or(0) * kRadiansPerDegree)
                                : terms.number("SINI").value_or(0);
    orbit.companion_solar_masses = terms.number("M2", 1).value_or(0);
  }

  const double e = orbit.ellipticity();
  if (!(e >= 0 && e < 1)) throw InputError("the eccentricity, {}, is not from 0 to below 1", e);
  const double speed = kRadiansPerTurn * orbit.frequency[0] * orbit.a1_light_seconds;
  if (!(speed >= 0 && speed < kMaxOrbitSpeed)) {
    terms.reject("A1", "is negative, or too large in light-seconds for the period");
  }
  if (!binary.empty() && !is_one_of(binary, "ELL1 BT BTX DD T2")) {
    warnings.push_back(fmt::format("BINARY {} is not modelled; it is read as {}", excerpt(binary),
                                   model_name(orbit.model)));
  }
  return orbit;
}

}  // namespace spinseek
