#include "app/report/result_json.h"

#include <fmt/core.h>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include "app/fit/properties.h"
#include "app/fit/solution.h"
#include "app/report/coverage.h"
#include "app/report/wording.h"
#include "app/statistics/significance.h"
#include "base/fingerprint.h"

namespace spinseek {
namespace {

using Json = nlohmann::ordered_json;

// All of a double but the last digits, in which a change of units leaves its traces.
constexpr int kFullDigits = 15;

double rounded(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

Json priors_json(const SearchPriors& priors) {
  const auto if_any = [](double value) { return value > 0 ? Json(rounded(value, 6)) : Json(); };
  const SkyEllipse& ellipse = priors.ellipse;
  const Json axes = {if_any(ellipse.major), if_any(ellipse.minor), rounded(ellipse.angle, 6)};
  return {{"source", priors.source.empty() ? Json() : Json(priors.source)},
          {"sky_ellipse", ellipse.major > 0 ? axes : Json()},
          {"sky_coverage", if_any(priors.sky_coverage)},
          {"coverage", if_any(priors.coverage)},
          {"min_age", if_any(priors.least_age_years)}};
}

Json range_json(Range range) {
  return {rounded(range.low, kFullDigits), rounded(range.high, kFullDigits)};
}

Json box_json(const SearchInfo& search) {
  const Box& box = search.box;
  const Mjd epoch = epoch_of(search);
  const bool has_position = known_model(search).position.has_value();
  const bool has_orbit = box[kFb].low > 0;
  const auto if_position = [&](double value) {
    return has_position ? Json(rounded(value, kFullDigits - 2)) : Json();
  };
  const auto if_orbit = [&](Range range) { return has_orbit ? range_json(range) : Json(); };
  return {{"f0", range_json(box[kF0])},
          {"f1", range_json(box[kF1])},
          {"f2", range_json(search.f2)},
          {"braking_index",
           search.braking_index == Range{} ? Json() : range_json(search.braking_index)},
          {"steady", search.steady},
          {"epoch", rounded(epoch.days(), kFullDigits)},
          {"ra", if_position(search.ra_degrees)},
          {"dec", if_position(search.dec_degrees)},
          {"sky_radius", if_position(box[kEast].high / kRadiansPerDegree * 3600)},
          {"pb", if_orbit(periods_in_days(box))},
          {"a1", if_orbit(box[kA1])},
          {"tasc", if_orbit({(epoch + box[kTasc].low).days(), (epoch + box[kTasc].high).days()})},
          {"ecc", if_orbit({search.least_eccentricity, search.eccentricity})},
          {"om", if_orbit(search.periastron_degrees)}};
}

Json candidate_json(const Candidate& candidate, const Solution& solution) {
  const TimingModel& model = solution.model;
  Json json = {{"f0", model.spin[0]},
               {"f1", rounded(model.f1(), kFullDigits)},
               {"epoch", rounded(model.epoch.days(), kFullDigits)},
               {"ra", nullptr},
               {"dec", nullptr}};
  if (model.position) {
    const SkyPosition position = at_epoch(*model.position, model.epoch);
    json["ra"] = rounded(position.ra_degrees, kFullDigits - 2);
    json["dec"] = rounded(position.dec_degrees, kFullDigits - 2);
  }
  if (model.orbit) {
    json["pb"] = rounded(model.orbit->period_days(), kFullDigits);
    json["a1"] = model.orbit->a1_light_seconds;
    json["tasc"] = rounded(model.orbit->ascending_node().days(), kFullDigits);
  }
  json["s"] = rounded(candidate.signal.s, 7);
  json["signal_frequency"] = candidate.signal.at[kF0];
  if (candidate.h) {
    json["h"] = rounded(*candidate.h, 7);
    json["false_alarm_probability"] = rounded(std::pow(10, candidate.log10_false_alarm), 3);
    json["log10_false_alarm_probability"] = rounded(candidate.log10_false_alarm, 5);
  }
  json["significant"] = candidate.significant;
  json["known_pulsar"] = solution.known_pulsar.empty() ? Json() : Json(solution.known_pulsar);
  json["neighbour"] = solution.neighbour_degrees.has_value();
  const bool is_semicoherent = candidate.is_semicoherent();
  if (is_semicoherent) json["coherence"] = rounded(candidate.coherence_seconds, 3);
  if (is_semicoherent || model.spin.size() > 2)
    json["f2"] = model.spin.size() > 2 ? model.spin[2] : 0;
  if (model.orbit && (is_semicoherent || model.orbit->ellipticity() > 0))
    json["ecc"] = rounded(model.orbit->ellipticity(), 7);
  json["unit"] = candidate.unit;
  json["units"] = candidate.units();
  return json;
}

// Nothing where even a fully pulsed source would be missed.
Json fraction_json(double fraction) { return fraction <= 1 ? Json(rounded(fraction, 3)) : Json(); }

Json with_fractions(Json json, const Sensitivity& limit) {
  json["sinusoid"] = fraction_json(limit.sinusoid);
  json["narrow"] = fraction_json(limit.narrow);
  json["double"] = fraction_json(limit.double_peak);
  return json;
}

Json limit_json(const UpperLimit& limit) {
  Json json = with_fractions({{"confidence", 0.9}}, limit.whole);
  if (const auto& part = limit.part) {
    json["part"] = with_fractions({{"f0", range_json(part->spins)}}, part->fractions);
  }
  return json;
}

Json region_json(const RegionFindings& part) {
  const Region& region = part.region;
  Json json = {{"f0", {region.f0.low, region.f0.high}},
               {"f1", {region.f1.low, region.f1.high}},
               {"harmonic", region.harmonic},
               {"prior", rounded(region.prior, 3)},
               {"state", !region.is_searched() ? "left out"
                         : part.is_finished    ? "done"
                                               : "waiting"},
               {"first_unit", part.first_unit},
               {"window", nullptr},
               {"sensitivity", nullptr},
               {"upper_limit", nullptr},
               {"steady_upper_limit", nullptr},
               {"eras", nullptr}};
  if (part.search) {
    json["window"] = part.search->summary.window_seconds;
    const UpperLimit limit = upper_limit(*part.search);
    json["sensitivity"] = limit_json({limit.whole, {}});
    json["eras"] = part.search->eras;
    if (!part.gives_limit) return json;
    json["upper_limit"] = limit_json(limit);
    json["steady_upper_limit"] = limit_json(upper_limit(for_steady_pulsars(*part.search)));
  }
  return json;
}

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

std::string result_json(const Outcome& outcome) {
  const Findings& findings = outcome.findings;
  const SearchInfo& search = findings.search;
  const SearchSummary& summary = search.summary;
  Json candidates = Json::array();
  for (const Candidate& candidate : findings.candidates) {
    candidates.push_back(candidate_json(candidate, outcome.solutions[candidates.size()]));
    if (!findings.regions.empty()) candidates.back()["region"] = findings.region_of(candidate) + 1;
  }
  Json missing = Json::array();
  for (const UnitRun& run : findings.missing) missing.push_back({run.first, run.last});
  Json json = {
      {"verdict", name_of(outcome.verdict())},
      {"summary", format_verdict(outcome)},
      {"candidates", candidates},
      {"upper_limit", findings.gives_limit() ? limit_json(findings.limit()) : Json()},
      {"steady_upper_limit", findings.gives_limit() ? limit_json(findings.steady_limit()) : Json()},
      {"box", box_json(search)},
      {"search_id", format_id(search.id)},
      {"units", search.unit_count},
      {"missing_units", missing},
      {"photons", summary.photons},
      {"screened_photons", summary.screened_photons},
      {"window", summary.window_seconds},
      {"eras", search.eras},
      {"harmonics", search.harmonics},
      {"mismatch", summary.mismatch},
      {"trials", std::round(summary.trials)},
      {"cells", std::round(summary.cells)},
      {"significant_h", rounded(significant_h(summary), 4)}};
  for (const RegionFindings& part : findings.regions) json["regions"].push_back(region_json(part));
  if (search.priors != SearchPriors{}) json["priors"] = priors_json(search.priors);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string fit_json(const LastFit& fit) {
  const TimingModel& model = fit.model;
  const PulsarProperties star = properties_of(model);
  Json free_terms = Json::array();
  for (const auto& [key, sigma] : fit.uncertainties) free_terms.push_back(key);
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
                     {"covariance", {{"terms", free_terms}, {"matrix", fit.covariance}}},
                     {"glitches", model.glitches.size()},
                     {"glitch_sigma_days", fit.glitch_sigma_days},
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
