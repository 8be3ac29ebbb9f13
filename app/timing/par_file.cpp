#include "app/timing/par_file.h"

#include <algorithm>

#include "app/timing/par_parts.h"
#include "app/timing/par_source.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

// Returns the date that the term `user` counts from: the one called `name`, or else PEPOCH.
Mjd epoch_for(ParTerms& terms, const std::string& name, std::string_view user) {
  return needed(terms.date(terms.has(name) ? name : "PEPOCH"), name, user);
}

SkyPosition from_ecliptic(ParTerms& terms) {
  static const std::map<std::string, double> obliquities_arcsec = {
      {"IERS2010", 84381.406}, {"IAU2005", 84381.406},  {"IERS2003", 84381.4059},
      {"IERS1996", 84381.412}, {"IERS1992", 84381.412}, {"DE403", 84381.412},
      {"IAU1976", 84381.448}};
  const auto obliquity =
      obliquities_arcsec.find(upper_case(terms.word("ECL").value_or("IERS2010")));
  if (obliquity == obliquities_arcsec.end())
    terms.reject("ECL", "is not an obliquity that we know");
  const double tilt = obliquity->second * 1000 * kRadiansPerMas;
  const auto to_equatorial = [c = std::cos(tilt), s = std::sin(tilt)](Vec3 v) {
    return Vec3{v.x, c * v.y - s * v.z, s * v.y + c * v.z};
  };

  const double longitude = needed(terms.number("ELONG"), "ELONG", "ELAT");
  const double latitude = needed(terms.number("ELAT"), "ELAT", "ELONG");
  if (std::abs(latitude) > 90) terms.reject("ELAT", "is not a latitude");
  const SkyAxes ecliptic = sky_axes({.ra_degrees = longitude, .dec_degrees = latitude});
  const Vec3 motion = to_equatorial(terms.number("PMELONG").value_or(0) * ecliptic.east +
                                    terms.number("PMELAT").value_or(0) * ecliptic.north);
  SkyPosition position = position_toward(to_equatorial(ecliptic.toward));
  position.pm_ra_mas_per_year = dot(motion, sky_axes(position).east);
  position.pm_dec_mas_per_year = dot(motion, sky_axes(position).north);
  return position;
}

SkyPosition from_equatorial(ParTerms& terms) {
  const std::string_view ra_text = needed(terms.word("RAJ"), "RAJ", "DECJ");
  const std::string_view dec_text = needed(terms.word("DECJ"), "DECJ", "RAJ");
  // One program takes a bare number for hours, and another for degrees.
  const auto has_colon = [](std::string_view text) { return text.find(':') != text.npos; };
  const std::optional<double> ra = has_colon(ra_text) ? parse_ra(ra_text) : std::nullopt;
  const std::optional<double> dec = has_colon(dec_text) ? parse_dec(dec_text) : std::nullopt;
  if (!ra) terms.reject("RAJ", "is not a right ascension as hh:mm:ss.s");
  if (!dec) terms.reject("DECJ", "is not a declination as dd:mm:ss.s");
  return {.ra_degrees = *ra + terms.change("RAJ") / 240,
          .dec_degrees = *dec + terms.change("DECJ") / 3600,
          .pm_ra_mas_per_year = terms.number("PMRA").value_or(0),
          .pm_dec_mas_per_year = terms.number("PMDEC").value_or(0)};
}

std::optional<SkyPosition> read_position(ParTerms& terms) {
  const bool equatorial = terms.has("RAJ") || terms.has("DECJ");
  if (!equatorial && !terms.has("ELONG") && !terms.has("ELAT")) return std::nullopt;
  SkyPosition position = equatorial ? from_equatorial(terms) : from_ecliptic(terms);
  position.parallax_mas = terms.number("PX").value_or(0);
  if (position.moves()) position.epoch = epoch_for(terms, "POSEPOCH", "a proper motion");
  return position;
}

// tempo's P1 is in units of 1e-15, and most other writers' is plain. Only the size tells which.
double read_spin_down(ParTerms& terms, double period, std::vector<std::string>& warnings) {
  constexpr double kSurelyPlain = 1e-7;
  constexpr double kFastestAccretion = 1e-7;  // Hz/s
  const double p1 = terms.number("P1").value_or(0);
  const double plain = -p1 / (period * period);
  if (std::abs(p1) <= kSurelyPlain) return plain;
  const double scaled = -(p1 * 1e-15) / (period * period);
  const bool is_plain = std::abs(plain) <= kFastestAccretion;
  warnings.push_back(fmt::format(
      "the unit of P1 is guessed: F1 is taken as {:.3g} Hz/s, but is {:.3g} if P1 is in {}; give "
      "F0 and F1 to settle it",
      is_plain ? plain : scaled, is_plain ? scaled : plain, is_plain ? "tempo's 1e-15" : "s/s"));
  return is_plain ? plain : scaled;
}

std::vector<double> read_spin(ParTerms& terms, std::vector<std::string>& warnings) {
  std::vector<double> spin;
  if (const auto f0 = terms.number("F0", -1)) {
    if (!(*f0 > 0)) terms.reject("F0", "is not above 0");
    spin = {*f0};
  } else if (const auto period = terms.number("P0", 1)) {
    if (!(*period > 1e-9)) terms.reject("P0", "is not a period in seconds");
    spin = {1 / *period, read_spin_down(terms, *period, warnings)};
  } else {
    return spin;
  }
  terms.add_derivatives("F", spin);
  return spin;
}

Waves read_phase_waves(ParTerms& terms) {
  Waves waves;
  for (const auto& [order, name] : terms.series("WAVE")) {
    if (order == 0) continue;
    waves.epoch = epoch_for(terms, "WAVEEPOCH", name);
    const double per_day = needed(terms.number("WAVE_OM", -1), "WAVE_OM", name);
    waves.set_harmonic(order, per_day / kSecondsPerDay, terms.number(name, 1).value_or(0),
                       terms.number(name, 1, 1).value_or(0));
  }
  return waves;
}

Waves read_delay_waves(ParTerms& terms) {
  Waves waves;
  for (const auto& [order, name] : terms.series("WXFREQ_")) {
    const std::string suffix = name.substr(name.find('_'));
    const Waves::Term term{kRadiansPerTurn * terms.number(name, -1).value_or(0) / kSecondsPerDay,
                           terms.number("WXSIN" + suffix, 1).value_or(0),
                           terms.number("WXCOS" + suffix, 1).value_or(0)};
    if (term.sine == 0 && term.cosine == 0) continue;
    waves.epoch = epoch_for(terms, "WXEPOCH", name);
    waves.terms.push_back(term);
  }
  return waves;
}

std::vector<Glitch> read_glitches(ParTerms& terms) {
  std::vector<Glitch> glitches;
  for (const auto& [order, name] : terms.series("GLEP_")) {
    const std::string suffix = name.substr(name.find('_'));
    const auto term = [&](const char* stem, int time_power) {
      return terms.number(stem + suffix, time_power).value_or(0);
    };
    glitches.push_back({terms.date(name).value_or(Mjd{}),
                        {term("GLPH", 0), term("GLF0", -1), term("GLF1", -2), term("GLF2", -3)},
                        term("GLF0D", -1),
                        term("GLTD", 1) * kSecondsPerDay});
    if (glitches.back().decaying_hertz != 0 && !(glitches.back().decay_seconds > 0)) {
      terms.reject("GLF0D" + suffix, "needs a GLTD" + suffix + " above 0");
    }
  }
  return glitches;
}

OffsetTable read_phase_table(ParTerms& terms) {
  OffsetTable table;
  const std::optional<double> kind = terms.number("SIFUNC");
  const std::map<int, std::string> names = terms.series("IFUNC");
  if (!kind || names.empty()) return table;
  if (*kind != 0 && *kind != 1 && *kind != 2) terms.reject("SIFUNC", "is not 0, 1 or 2");
  table.interpolation = static_cast<OffsetTable::Interpolation>(static_cast<int>(*kind));
  for (const auto& [order, name] : names) {
    const Mjd date = terms.date(name).value_or(Mjd{});
    if (!table.points.empty() && !(date - table.points.back().date >= 1)) {
      terms.reject(name, "is not later than the IFUNC term before it");
    }
    table.points.push_back({date, terms.number(name, 1, 1).value_or(0)});
  }
  if (table.interpolation == OffsetTable::Interpolation::sinc && names.size() < 2) {
    terms.reject("SIFUNC", "needs at least two IFUNC terms");
  }
  return table;
}

// Some writers put 0 for a date that they do not know.
std::optional<Mjd> read_limit(ParTerms& terms, const std::string& name) {
  return terms.number(name).value_or(0) > 0 ? terms.date(name) : std::nullopt;
}

Ephemeris read_ephemeris(ParTerms& terms, std::vector<std::string>& warnings) {
  const std::string_view name = terms.word("EPHEM").value_or("DE421");
  const NamedEphemeris found = ephemeris_named(name);
  if (!found.is_exact) {
    warnings.push_back(fmt::format("EPHEM {} is taken as {}, the nearest that we have",
                                   excerpt(name), ephemeris_name(found.nearest)));
  }
  return found.nearest;
}

std::string units_warning(const std::string& guess, const TimingModel& model) {
  constexpr double kDriftSecondsPerYear = 0.4893;  // of TCB against TDB
  return fmt::format("it has no UNITS, and is read as {}; the two drift apart by {:.2f} s a year{}",
                     guess, kDriftSecondsPerYear,
                     model.spin.empty()
                         ? ""
                         : fmt::format(", or {:.3g} turns", kDriftSecondsPerYear * model.spin[0]));
}

}  // namespace

ParValues par_uncertainties(std::string_view text) {
  ParValues sigmas = ParTerms(text).uncertainties();
  std::erase_if(sigmas, [](const auto& term) { return !is_modelled(term.first); });
  return sigmas;
}

ParsedPar parse_par(std::string_view text, const ParValues& changes) {
  ParTerms terms(text, changes);
  ParsedPar parsed;
  TimingModel& model = parsed.model;
  model.name = terms.word("PSR").value_or("");
  model.position = read_position(terms);
  if (model.position) model.position->ephemeris = read_ephemeris(terms, parsed.warnings);
  model.spin = read_spin(terms, parsed.warnings);
  model.orbit = read_orbit(terms, model.position, parsed.warnings);
  if (!model.position && model.spin.empty() && !model.orbit) {
    throw InputError("it is not a par file: it has no RAJ, ELONG, F0 or A1");
  }

  const bool slows =
      std::count(model.spin.begin(), model.spin.end(), 0.0) + 1 < std::ssize(model.spin);
  model.epoch = slows ? needed(terms.date("PEPOCH"), "PEPOCH", "a spin-down")
                      : terms.date("PEPOCH").value_or(SkyPosition{}.epoch);
  model.glitches = read_glitches(terms);
  model.phase_waves = read_phase_waves(terms);
  model.delay_waves = read_delay_waves(terms);
  model.phase_table = read_phase_table(terms);
  model.start = read_limit(terms, "START");
  model.finish = read_limit(terms, "FINISH");
  read_zero_phase(terms, model, parsed.warnings);
  model.source = source_of(terms, model);

  if (!terms.guessed_units().empty()) {
    parsed.warnings.push_back(units_warning(terms.guessed_units(), model));
  }
  if (const auto names = terms.unmodelled(); !names.empty()) {
    parsed.warnings.push_back("these terms are not modelled, and may change the phases: " +
                              listed(names));
  }
  return parsed;
}

TimingModel read_par(const std::filesystem::path& path) {
  const std::string text = read_file(path, kMaxParBytes);
  ParsedPar parsed = with_file_name(path.string(), [&text] { return parse_par(text); });
  for (const std::string& warning : parsed.warnings) log::warning("{}: {}", path.string(), warning);
  return std::move(parsed.model);
}

TimingModel read_solution(const std::filesystem::path& path) {
  TimingModel model = read_par(path);
  if (model.spin.empty())
    throw InputError("{}: it has no F0, so it gives no phases", path.string());
  return model;
}

}  // namespace spinseek
