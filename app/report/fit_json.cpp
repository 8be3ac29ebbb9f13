#include "app/report/fit_json.h"

#include <nlohmann/json.hpp>

#include "app/fit/properties.h"
#include "app/timing/numbers.h"
#include "app/timing/par_file.h"
#include "base/text.h"

namespace spinseek {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json days_json(const std::optional<Mjd>& date) { return date ? Json(date->days()) : Json(); }

Json noise_json(const std::optional<RedNoise>& noise) {
  return noise ? Json{{"rms_turns", noise->rms_turns}, {"index", noise->index}} : Json();
}

// Each line of the par file that has one value.
Json terms_json(const LastFit& fit) {
  TimingModel model = fit.model;
  model.radio_lines.clear();
  const std::string text = format_portable_par(model);
  Json terms = Json::object();
  Lines lines(text);
  while (const auto line = lines.next()) {
    const auto words = split_words(*line);
    if (words.size() != 2) continue;
    const std::string key(words[0]);
    const std::optional<double> number = key == "PSR" ? std::nullopt : parse_number(words[1]);
    terms[key]["value"] = number ? Json(*number) : Json(words[1]);
    if (fit.uncertainties.contains(key)) terms[key]["sigma"] = fit.uncertainties.at(key);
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
                     {"f1", model.spin.size() > 1 ? model.spin[1] : 0},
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
