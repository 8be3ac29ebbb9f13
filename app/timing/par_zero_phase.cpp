#include "app/timing/numbers.h"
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

// ERFA's Earth follows DE405. From DE440 on, the Kuiper belt's mass moves the barycentre: by 108 to
// 123 km during Fermi's flight.
void warn_of_other_barycentre(ParTerms& terms, const TimingModel& model,
                              std::vector<std::string>& warnings) {
  constexpr double kLargestShiftSeconds = 4.2e-4;
  const std::string name = upper_case(terms.word("EPHEM").value_or("DE405"));
  if (name.starts_with("DE") && name < "DE44") return;
  warnings.push_back(fmt::format(
      "EPHEM {} is not modelled; its barycentre may be 125 km from ours, so all phases may shift "
      "alike by up to {}",
      excerpt(name), format_shift(kLargestShiftSeconds, model)));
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

// We can place TZRMJD only at the barycentre or the geocentre: we have no list of observatories.
std::optional<Mjd> read_zero_phase(ParTerms& terms, const TimingModel& model,
                                   std::vector<std::string>& warnings) {
  const auto text = terms.word("TZRMJD");
  if (!text || parse_number(*text) == 0.0) return std::nullopt;
  const Mjd date = terms.date("TZRMJD").value_or(Mjd{});
  Mjd arrival = date;
  const std::string frequency = upper_case(terms.word("TZRFRQ").value_or("0"));
  double megahertz = frequency.starts_with("INF") ? 0 : terms.number("TZRFRQ").value_or(0);

  const std::string site = upper_case(terms.word("TZRSITE").value_or("@"));
  if (is_one_of(site, "COE 0 GEOCENTER") && model.position) {
    const Barycentring barycentring(*model.position);
    const Mjd tt = tt_from_utc(parse_mjd(*text).value_or(Mjd{}));
    arrival = barycentring.arrival(detect(tt));
    // The plasma sees the wave without the Earth's Doppler shift.
    megahertz /= barycentring.arrival(detect(tt + 1)) - arrival;
  } else if (is_one_of(site, "@ SSB BAT BARYCENTER")) {
    warn_of_other_barycentre(terms, model, warnings);
    warn_if_in_tcb(parse_mjd(*text).value_or(date) - date, model, warnings);
  } else {
    warnings.push_back(fmt::format(
        "TZRSITE {} is not modelled, so TZRMJD is not phase 0; all phases shift alike, by any part "
        "of a turn",
        excerpt(site)));
    return std::nullopt;
  }
  if (megahertz <= 1) return arrival;
  warn_of_other_dispersion(terms, model, megahertz, warnings);
  return arrival -
         (kDispersionSeconds * dispersion_measure(terms, model, date) / (megahertz * megahertz) +
          profile_delay_seconds(terms, megahertz));
}

}  // namespace spinseek
