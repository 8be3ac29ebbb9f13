#include "app/report/fit_json.h"

#include <nlohmann/json.hpp>

#include "app/fit/properties.h"

namespace spinseek {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json days_json(const std::optional<Mjd>& date) { return date ? Json(date->days()) : Json(); }

Json noise_json(const std::optional<RedNoise>& noise) {
  return noise ? Json{{"rms_turns", noise->rms_turns}, {"index", noise->index}} : Json();
}

Json terms_json(const LastFit& fit) {
  Json terms = Json::object();
  for (const ParLine& line : portable_par_lines(fit.model, fit.uncertainties)) {
    if (!line.further_values.empty()) continue;
    const auto* number = std::get_if<double>(&line.value);
    const auto* date = std::get_if<Mjd>(&line.value);
    terms[line.key]["value"] = number ? Json(*number)
                               : date ? Json(date->days())
                                      : Json(line.value_text());
    if (line.sigma) terms[line.key]["sigma"] = *line.sigma;
  }
  return terms;
}

const char* connected_name(Connected connected) {
  if (connected == Connected::unknown) return "unknown";
  return connected == Connected::throughout ? "throughout" : "in part";
}

}  // namespace

std::string fit_json(const LastFit& fit) {
  const TimingModel& model = fit.model;
  const PulsarProperties star = properties_of(model);
  Json peaks = Json::array();
  for (const PulsePeak& peak : fit.pulse.peaks()) {
    peaks.push_back({{"share", peak.share},
                     {"phase", fraction_of_turn(peak.phase_turns)},
                     {"sigma", peak.sigma_turns}});
  }
  const Json json = {{"fitted", fit.is_fitted()},
                     {"h", fit.h},
                     {"log_likelihood", fit.log_likelihood},
                     {"connected", connected_name(fit.connected)},
                     {"start", days_json(model.start)},
                     {"finish", days_json(model.finish)},
                     {"f0", model.spin[0]},
                     {"f1", model.f1()},
                     {"epoch", model.epoch.days()},
                     {"ra", model.position ? Json(model.position->ra_degrees) : Json()},
                     {"dec", model.position ? Json(model.position->dec_degrees) : Json()},
                     {"terms", terms_json(fit)},
                     {"glitches", model.glitches.size()},
                     {"spin_noise", noise_json(fit.spin_noise)},
                     {"orbit_noise", noise_json(fit.orbit_noise)},
                     {"likelier_spin_ratio", fit.likelier_spin_ratio},
                     {"peaks", peaks},
                     {"period", star.period_seconds},
                     {"period_rate", star.period_rate},
                     {"age_years", or_null(star.age_years)},
                     {"power_erg_per_second", or_null(star.power_erg_per_second)},
                     {"field_gauss", or_null(star.field_gauss)},
                     {"least_companion_mass", or_null(star.least_companion_solar_masses)},
                     {"warnings", fit.warnings}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace spinseek
