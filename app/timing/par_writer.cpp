#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/timing/par_file.h"
#include "app/timing/par_source.h"

namespace spinseek {
namespace {

struct ParList {
  void add(std::string key, decltype(ParLine::value) value, std::string further_values = "") {
    lines.push_back({std::move(key), std::move(value), std::move(further_values)});
  }
  void add_unless_zero(std::string key, double value) {
    if (value != 0) add(std::move(key), value);
  }
  std::vector<ParLine> lines;
};

void add_position(ParList& par, const SkyPosition& position) {
  par.add("RAJ", ParLine::Angle{position.ra_degrees, true});
  par.add("DECJ", ParLine::Angle{position.dec_degrees, false});
  if (position.moves()) {
    par.add("PMRA", position.pm_ra_mas_per_year);
    par.add("PMDEC", position.pm_dec_mas_per_year);
    par.add("POSEPOCH", position.epoch);
  }
  par.add_unless_zero("PX", position.parallax_mas);
}

// All readers take a rate over 1e-7 to be in units of 1e-12.
double as_small_rate(double rate) { return std::abs(rate) > 1e-7 ? rate * 1e12 : rate; }

void add_orbit(ParList& par, const Orbit& orbit, bool by_period) {
  par.add("BINARY", orbit.variant.empty() ? model_name(orbit.model) : orbit.variant);
  par.add("A1", orbit.a1_light_seconds);
  par.add_unless_zero("A1DOT", orbit.a1_dot);
  if (orbit.frequency.size() == 1) {
    par.add("PB", orbit.period_days());
  } else if (by_period) {
    par.add("PB", orbit.period_days());
    par.add("PBDOT", as_small_rate(-orbit.frequency[1] / std::pow(orbit.frequency[0], 2)));
  } else {
    for (std::size_t n = 0; n < orbit.frequency.size(); ++n) {
      par.add(fmt::format("FB{}", n), orbit.frequency[n]);
    }
  }
  if (orbit.model == OrbitModel::ell1) {
    par.add("TASC", orbit.epoch);
    par.add("EPS1", orbit.eps1);
    par.add("EPS2", orbit.eps2);
    // PINT always reads these in units of 1e-12; the others do if they are over 1e-7.
    const auto in_units = [](double rate) { return std::abs(rate) > 1e-19 ? rate * 1e12 : rate; };
    par.add_unless_zero("EPS1DOT", in_units(orbit.eps1_dot));
    par.add_unless_zero("EPS2DOT", in_units(orbit.eps2_dot));
  } else {
    par.add("T0", orbit.epoch);
    par.add("ECC", orbit.eccentricity);
    par.add("OM", orbit.omega_radians / kRadiansPerDegree);
    par.add_unless_zero("EDOT", orbit.eccentricity_dot);
    par.add_unless_zero("OMDOT", orbit.omega_dot * kSecondsPerYear / kRadiansPerDegree);
    par.add_unless_zero("GAMMA", orbit.gamma_seconds);
  }
  for (const auto& [key, value] : orbit.variant_terms) par.add(key, value);
  if (orbit.variant.empty() && orbit.companion_solar_masses != 0) {
    par.add("M2", orbit.companion_solar_masses);
    par.add("SINI", orbit.sin_inclination);
  }
  if (const Waves& waves = orbit.phase_waves; !waves.terms.empty()) {
    par.add("ORBWAVE_EPOCH", waves.epoch);
    par.add("ORBWAVE_OM", waves.terms.front().radians_per_second);
    for (std::size_t n = 0; const Waves::Term& term : waves.terms) {
      par.add(fmt::format("ORBWAVEC{}", n), term.cosine);
      par.add(fmt::format("ORBWAVES{}", n++), term.sine);
    }
  }
}

void add_glitch(ParList& par, const Glitch& glitch, std::size_t number) {
  const auto name = [number](const char* stem) { return fmt::format("{}_{}", stem, number); };
  par.add(name("GLEP"), glitch.epoch);
  par.add(name("GLPH"), glitch.steps[0]);
  par.add(name("GLF0"), glitch.steps[1]);
  par.add_unless_zero(name("GLF1"), glitch.steps[2]);
  par.add_unless_zero(name("GLF2"), glitch.steps[3]);
  par.add_unless_zero(name("GLF0D"), glitch.decaying_hertz);
  par.add_unless_zero(name("GLTD"), glitch.decay_seconds / kSecondsPerDay);
}

void add_waves(ParList& par, const TimingModel& model) {
  if (const Waves& waves = model.phase_waves; !waves.terms.empty()) {
    par.add("WAVEEPOCH", waves.epoch);
    par.add("WAVE_OM", waves.terms.front().radians_per_second * kSecondsPerDay);
    for (std::size_t n = 1; const Waves::Term& term : waves.terms) {
      par.add(fmt::format("WAVE{}", n++), term.sine, fmt::format(" {}", term.cosine));
    }
  }
  if (const Waves& waves = model.delay_waves; !waves.terms.empty()) {
    par.add("WXEPOCH", waves.epoch);
    for (std::size_t n = 1; const Waves::Term& term : waves.terms) {
      par.add(fmt::format("WXFREQ_{:04}", n),
              term.radians_per_second * kSecondsPerDay / kRadiansPerTurn);
      par.add(fmt::format("WXSIN_{:04}", n), term.sine);
      par.add(fmt::format("WXCOS_{:04}", n++), term.cosine);
    }
  }
}

void add_table(ParList& par, const OffsetTable& table) {
  if (table.points.empty()) return;
  par.add("SIFUNC", static_cast<double>(table.interpolation), " 0");
  for (std::size_t n = 1; const OffsetTable::Point& point : table.points) {
    par.add(fmt::format("IFUNC{}", n++), point.date, fmt::format(" {} 0", point.seconds));
  }
}

// Makes the name one word, whatever it held, so that it cannot add a term.
std::string one_word(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c <= ' ' || c == '#' || c == '='; }, '_');
  return name.empty() ? "unnamed" : name.substr(0, 64);
}

std::vector<ParLine> par_lines(const TimingModel& model, bool portable) {
  ParList par;
  par.add("PSR", one_word(model.name));
  par.add("UNITS", "TDB");
  par.add("EPHEM", ephemeris_name(model.position.value_or(SkyPosition{}).ephemeris));
  if (portable) par.add("CLK", "TT(TAI)");
  if (model.position) add_position(par, *model.position);
  for (std::size_t n = 0; n < model.spin.size(); ++n) par.add(fmt::format("F{}", n), model.spin[n]);
  par.add("PEPOCH", model.epoch);
  if (model.orbit) add_orbit(par, *model.orbit, portable && is_written_by_period(model));
  for (std::size_t n = 0; n < model.glitches.size(); ++n) add_glitch(par, model.glitches[n], n + 1);
  add_waves(par, model);
  add_table(par, model.phase_table);
  if (model.start) par.add("START", *model.start);
  if (model.finish) par.add("FINISH", *model.finish);
  if (model.zero_phase_arrival) {
    par.add("TZRMJD", *model.zero_phase_arrival);
    par.add("TZRSITE", "@");
    par.add("TZRFRQ", 0.0);
  }
  return std::move(par.lines);
}

std::string text_of(const std::vector<ParLine>& lines) {
  std::string text;
  for (const ParLine& line : lines) text += line.text() + '\n';
  return text;
}

}  // namespace

std::string ParLine::value_text() const {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (const auto* date = std::get_if<Mjd>(&value)) return format_mjd(*date);
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  const auto [degrees, in_hours] = std::get<Angle>(value);
  return in_hours ? format_ra(degrees) : format_dec(degrees);
}

std::string ParLine::text() const {
  return fmt::format("{:<13} {}{}{}", key, value_text(), further_values,
                     sigma ? fmt::format(" 1 {:.2g}", *sigma) : "");
}

// A date's uncertainty is in days, and an angle's in seconds of time or of arc.
double ParLine::change_from(const ParLine& other) const {
  if (const auto* number = std::get_if<double>(&value))
    return *number - std::get<double>(other.value);
  if (const auto* date = std::get_if<Mjd>(&value))
    return (*date - std::get<Mjd>(other.value)) / kSecondsPerDay;
  const auto [degrees, in_hours] = std::get<Angle>(value);
  return std::remainder(degrees - std::get<Angle>(other.value).degrees, 360) *
         (in_hours ? 240 : 3600);
}

std::string format_par(const TimingModel& model) { return text_of(par_lines(model, false)); }

std::vector<ParLine> portable_par_lines(const TimingModel& model, const ParValues& sigmas) {
  std::vector<ParLine> lines = par_lines(model, true);
  for (ParLine& line : lines) {
    if (sigmas.contains(line.key)) line.sigma = sigmas.at(line.key);
  }
  return lines;
}

std::string format_portable_par(const TimingModel& model, const ParValues& sigmas) {
  const std::vector<ParLine> lines = portable_par_lines(model, sigmas);
  return model.source ? edited_par(model, lines) : text_of(lines);
}

bool is_written_by_period(const TimingModel& model) {
  const Orbit& orbit = model.orbit.value();
  const bool takes_pbdot =
      orbit.model != OrbitModel::ell1 || (model.source && model.source->find("PB") != nullptr);
  return orbit.frequency.size() <= (takes_pbdot ? 2 : 1);
}

}  // namespace spinseek
