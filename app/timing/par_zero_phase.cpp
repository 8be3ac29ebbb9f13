#include "app/timing/numbers.h"
#include "app/timing/observatories.h"
#include "app/timing/par_parts.h"
#include "app/timing/solar_system.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kDispersionSeconds = 1 / 2.41e-4;  // at 1 MHz, for 1 pc/cm³
constexpr int kMaxOrder = 30;

std::string format_shift(double seconds, const TimingModel& model) {
  const std::string time = fmt::format("{:.0f} µs", 1e6 * seconds);
  return model.spin.empty() ? time
                            : fmt::format("{} ({:.2g} turns)", time, seconds * model.spin[0]);
}

// Sums DM, its derivatives in years, and the DMX step that holds at this date.
double dispersion_measure(ParTerms& terms, const TimingModel& model, Mjd date) {
  double measure = terms.number("DM").value_or(0);
  const bool is_taylor = !upper_case(terms.word("DM_SERIES").value_or("")).starts_with('P');
  for (const auto& [order, name] : terms.series("DM")) {
    if (order == 0 || order > kMaxOrder) continue;
    const double years = (date - terms.date("DMEPOCH").value_or(model.epoch)) / kSecondsPerYear;
    measure += terms.number(name).value_or(0) * std::pow(years, order) /
               (is_taylor ? std::tgamma(order + 1) : 1);
  }
  for (const auto& [order, name] : terms.series("DMX_")) {
    const std::string suffix = name.substr(name.find('_'));
    const std::optional<Mjd> first = terms.date("DMXR1" + suffix);
    const std::optional<Mjd> last = terms.date("DMXR2" + suffix);
    if (first && last && *first <= date && date <= *last) measure += terms.number(name).value_or(0);
  }
  return measure;
}

// The radio pulse's shape changes with frequency f, which delays it by Σ FDn · ln(f / 1 GHz)ⁿ.
double profile_delay_seconds(ParTerms& terms, double megahertz) {
  double seconds = 0;
  for (const auto& [order, name] : terms.series("FD")) {
    if (order == 0 || order > kMaxOrder) continue;
    seconds += terms.number(name).value_or(0) * std::pow(std::log(megahertz / 1000), order);
  }
  return seconds;
}

void warn_of_other_dispersion(const ParTerms& terms, const TimingModel& model, double megahertz,
                              std::vector<std::string>& warnings) {
  for (const char* prefix : {"DMWX", "DMOFF", "_DM", "DMMODEL", "CM", "EXPDIP", "SWX"}) {
    const std::vector<std::string> names = terms.starting_with(prefix);
    if (names.empty()) continue;
    warnings.push_back(fmt::format(
        "the radio delay of {} and its like is not modelled; at TZRFRQ, each 0.001 pc/cm³ of it "
        "shifts all phases by {}",
        names[0], format_shift(1e-3 * kDispersionSeconds / (megahertz * megahertz), model)));
    return;
  }
}

// The solar wind has NE_SW electrons in a cm³ at 1 AU, and thins as the square of the distance.
double solar_wind_measure(ParTerms& terms, const Detection& seen, const SkyPosition& position) {
  constexpr double kAuSeconds = 499.00478;
  constexpr double kParsecsPerAu = 4.848137e-6;
  const double density = terms.number(terms.has("NE_SW") ? "NE_SW" : "SOLARN0").value_or(0);
  const Vec3 from_sun = seen.observer - Vec3{seen.sun[0], seen.sun[1], seen.sun[2]};
  const double angle = std::clamp(angle_radians(from_sun, sky_axes(position).toward), 1e-6, 3.137);
  return density * kParsecsPerAu * kAuSeconds / length(from_sun) * angle / std::sin(angle);
}

void warn_if_in_tcb(double tcb_minus_tdb, const TimingModel& model,
                    std::vector<std::string>& warnings) {
  if (tcb_minus_tdb == 0 || model.spin.empty()) return;
  warnings.push_back(
      fmt::format("TZRMJD is read as TCB, as tempo2 reads it; PINT takes it for TDB, which is "
                  "{:.1f} s later, so its phases all differ from these by about {:.2f} turns",
                  tcb_minus_tdb, std::abs(std::remainder(tcb_minus_tdb * model.spin[0], 1))));
}

}  // namespace

void read_zero_phase(ParTerms& terms, TimingModel& model, std::vector<std::string>& warnings) {
  const auto text = terms.word("TZRMJD");
  if (!text || parse_number(*text) == 0.0) return;
  const Mjd date = terms.date("TZRMJD").value_or(Mjd{});
  const Mjd as_written = parse_mjd(*text).value_or(date);
  const std::string frequency = upper_case(terms.word("TZRFRQ").value_or("0"));
  const double megahertz = frequency.starts_with("INF") ? 0 : terms.number("TZRFRQ").value_or(0);
  // The plasma sees the wave without the site's Doppler shift.
  const auto radio_delay = [&](double doppler, double solar_wind) {
    if (megahertz <= 1) return 0.0;
    warn_of_other_dispersion(terms, model, megahertz, warnings);
    const double measure = dispersion_measure(terms, model, date) + solar_wind;
    return kDispersionSeconds * measure * std::pow(doppler / megahertz, 2) +
           profile_delay_seconds(terms, megahertz / doppler);
  };

  const std::string site = upper_case(terms.word("TZRSITE").value_or("@"));
  if (is_one_of(site, "@ SSB BAT BARYCENTER")) {
    warn_if_in_tcb(as_written - date, model, warnings);
    model.zero_phase_arrival = date - radio_delay(1, 0);
    return;
  }
  RadioReference& reference = model.radio_reference.emplace();
  for (const ParTextLine& line : terms.lines()) {
    if (line.key.starts_with("TZR")) reference.lines.push_back(line.text);
  }
  const std::optional<Vec3> place = observatory_named(site);
  if (!place || !model.position) {
    warnings.push_back(fmt::format(
        "TZRSITE {} {}, so TZRMJD is not phase 0; all phases shift alike, by any part of a turn",
        excerpt(site), place ? "needs a position" : "is no observatory that we know"));
    return;
  }
  const Barycentring barycentring(*model.position);
  const Detection seen = detect_on_ground(as_written, *place);
  const double doppler =
      barycentring.arrival(detect_on_ground(as_written + 1, *place)) - barycentring.arrival(seen);
  reference.detection = seen;
  reference.delay_seconds = radio_delay(doppler, solar_wind_measure(terms, seen, *model.position));
  model.place_zero_phase();
}

}  // namespace spinseek
