#include "app/api/inspect.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/fit/unit_photons.h"
#include "app/photons/events.h"
#include "app/photons/pair_budget.h"
#include "app/photons/spacecraft/spacecraft.h"
#include "app/table/fits_file.h"
#include "app/table/unpack.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

using Json = nlohmann::ordered_json;

bool is_spacecraft_file(const std::string& path) {
  if (!is_fits(path)) return false;
  FitsFile fits(path);
  return !find_event_table(fits) && find_orbit_table(fits);
}

Json describe_spacecraft(const std::string& path) {
  std::vector<SpacecraftTrack::Sample> samples;
  const std::string telescope = read_spacecraft(path, samples);
  const SpacecraftTrack track(std::move(samples));
  return {{"format", "spacecraft positions (FT2 or orbit), for --spacecraft"},
          {"telescope", telescope},
          {"rows", track.size()},
          {"first_mjd", track.first().days()},
          {"last_mjd", track.last().days()}};
}

Json describe_events(const std::string& path, const ReadOptions& options) {
  const EventFile file = read_events(path, WeightChoice(options.weights), options.text);
  Json json = {{"format", file.format}};
  if (!file.telescope.empty()) json["telescope"] = file.telescope;
  json["rows"] = file.rows;
  if (!file.events.empty()) {
    const auto [first, last] = std::ranges::minmax(file.events, {}, &Event::time);
    json.update({{"first_mjd", first.time.days()}, {"last_mjd", last.time.days()}});
  }
  json.update({{"frame", frame_name(file.frame)}, {"time_system", file.time_system}});
  if (const auto& at = file.centre) json.update({{"ra", at->ra_degrees}, {"dec", at->dec_degrees}});
  json.update({{"columns", file.columns}, {"weight_columns", file.weight_columns}});
  return json;
}

// This is for a file that gives neither photons nor positions. Its rows are its lines, or those of
// its table of times, or else those of its first table.
Json outline_of(const std::string& path) {
  if (!is_fits(path)) {
    const std::string text = unpack(path);
    Lines lines(text);
    while (lines.next()) {
    }
    return {{"format", "text"}, {"rows", lines.number()}};
  }
  FitsFile fits(path);
  std::vector<std::string> tables;
  fits.find_table([&] {
    const std::string name = fits.text("EXTNAME");
    tables.push_back(
        fmt::format("{} ({})", name.empty() ? "unnamed" : name, counted(fits.rows(), "row")));
    return false;
  });
  const bool has_table = find_event_table(fits) ||
                         fits.find_table([&] { return fits.column("TIME") != nullptr; }) ||
                         fits.find_table([] { return true; });
  Json json = {{"format", "FITS"}};
  if (!fits.telescope().empty()) json["telescope"] = fits.telescope();
  json["rows"] = has_table ? fits.rows() : 0;
  if (has_table) {
    json.update({{"columns", Json::array()}, {"tables", tables}});
    for (const FitsColumn& column : fits.columns()) json["columns"].push_back(column.name);
  }
  for (const auto keyword : split_words("INSTRUME OBJECT TIMESYS TIMEREF TREFPOS TIMEUNIT MJDREF "
                                        "MJDREFI MJDREFF TIMEZERO TIMEDEL TIMEPIXR TSTART TSTOP")) {
    const std::string value = fits.text(std::string(keyword));
    if (!value.empty()) json["keywords"].push_back(fmt::format("{} = {}", keyword, value));
  }
  return json;
}

// The event files together, as a search would read them.
Json describe_reading(const PhotonList& list) {
  return {{"photons", list.photons.size()},
          {"weights", list.weighting},
          {"times", list.timing},
          {"sum_of_squared_weights", sum_of_squares(weights_of(list))},
          {"pairs_at_window_524288", census(list, 2 * 524288).pairs}};
}

}  // namespace

nlohmann::ordered_json inspect(const InspectRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  check(request.photons);
  const std::optional<SkyPosition> position =
      request.par ? read_par(*request.par).position : std::nullopt;
  Json json = {{"files", Json::array()}};
  ReadOptions events = request.photons;
  events.files.clear();
  for (const std::string& path : expand_file_lists(request.photons.files)) {
    stop_if_cancelled(observer);
    Json file = {{"file", path}};
    try {
      const bool has_events = !is_spacecraft_file(path);
      file.update(has_events ? describe_events(path, events) : describe_spacecraft(path));
      if (has_events) events.files.push_back(path);
    } catch (const InputError& error) {
      file.update(with_file_name(path, [&] { return outline_of(path); }));
      file["problem"] = error.what();
      json.emplace("reading", Json{{"problem", fmt::format("{}: {}", path, error.what())}});
    }
    json["files"].push_back(file);
  }
  if (events.files.empty() || json.contains("reading")) return json;
  try {
    json["reading"] = describe_reading(load_photons(events, position));
  } catch (const InputError& error) {
    json["reading"] = {{"problem", error.what()}};
  }
  return json;
}

}  // namespace spinseek::api
