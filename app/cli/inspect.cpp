// spinseek inspect: what a file holds, and how it will be read.
#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/photon_flags.h"
#include "app/photons/events.h"
#include "app/photons/fits_file.h"
#include "app/photons/pair_budget.h"
#include "app/photons/spacecraft.h"
#include "app/photons/unpack.h"
#include "app/terminal/console.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

using Json = nlohmann::ordered_json;

struct InspectFlags {
  PhotonFlags photons;
  std::optional<std::string> par;
  bool json = false;
};

bool is_spacecraft_file(const std::string& path) {
  if (!is_fits(path)) return false;
  FitsFile fits(path);
  return !find_event_table(fits) && find_orbit_table(fits);
}

Json describe_spacecraft(const std::string& path) {
  std::vector<SpacecraftTrack::Sample> samples;
  const std::string telescope = read_spacecraft(path, samples);
  const SpacecraftTrack track(std::move(samples));
  return {{"file", path},
          {"format", "spacecraft positions (FT2 or orbit), for --spacecraft"},
          {"telescope", telescope},
          {"rows", track.size()},
          {"first_mjd", track.first().days()},
          {"last_mjd", track.last().days()}};
}

Json describe_events(const std::string& path, const ReadOptions& options) {
  const EventFile file = read_events(path, WeightChoice(options.weights), options.text);
  Json json = {{"file", path}, {"format", file.format}};
  if (!file.telescope.empty()) json["telescope"] = file.telescope;
  json["rows"] = file.rows;
  if (!file.events.empty()) {
    const auto [first, last] = std::ranges::minmax(file.events, {}, &Event::time);
    json.update({{"first_mjd", first.time.days()}, {"last_mjd", last.time.days()}});
  }
  json["frame"] = frame_name(file.frame);
  json["time_system"] = file.frame == TimeFrame::barycentre ? "TDB" : "TT";
  if (file.centre)
    json.update({{"ra", file.centre->ra_degrees}, {"dec", file.centre->dec_degrees}});
  json["columns"] = file.columns;
  json["weight_columns"] = file.weight_columns;
  return json;
}

// A file that needs one more flag is still described: that is when a user turns to this command.
Json describe_reading(const ReadOptions& options) {
  try {
    const PhotonList list = read_photons(options);
    double squares = 0;
    for (const ObservedPhoton& photon : list.photons) squares += photon.weight * photon.weight;
    constexpr double kWindowSeconds = 524288;
    return {{"photons", list.photons.size()},
            {"weights", list.weighting},
            {"times", list.timing},
            {"sum_of_squared_weights", squares},
            {"pairs_at_window_524288", census(list, kWindowSeconds).pairs}};
  } catch (const InputError& error) {
    return {{"problem", error.what()}};
  }
}

std::string as_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (!value.is_array()) return value.dump();
  return value.empty() ? "none" : listed(value.get<std::vector<std::string>>());
}

void print_section(const Json& section) {
  for (const auto& item : section.items()) {
    std::string label = item.key();
    std::replace(label.begin(), label.end(), '_', ' ');
    fmt::print("{:<24}{}\n", label, console::printable(as_text(item.value())));
  }
}

int run(const InspectFlags& flags) {
  ReadOptions options =
      flags.photons.options(flags.par ? read_par(*flags.par).position : std::nullopt);
  Json json = {{"files", Json::array()}};
  for (const std::string& path : expand_file_lists(std::exchange(options.files, {}))) {
    json["files"].push_back(with_file_name(path, [&] {
      if (is_spacecraft_file(path)) return describe_spacecraft(path);
      options.files.push_back(path);
      return describe_events(path, options);
    }));
  }
  if (!options.files.empty()) json["reading"] = describe_reading(options);

  if (flags.json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
    return 0;
  }
  for (const char* gap = ""; const Json& file : json["files"]) {
    fmt::print("{}", std::exchange(gap, "\n"));
    print_section(file);
  }
  if (json.contains("reading")) {
    fmt::print("\nAs search and fold will read it:\n");
    print_section(json["reading"]);
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<InspectFlags>();
  values->photons.declare(flags);
  flags.option("--par", values->par, "Take the source's position from this par file");
  flags.flag("--json", values->json, "Print JSON");
  return [values] { return run(*values); };
}

const Command kInspect(62, "inspect",
                       "Say what a photon or spacecraft file holds, and how it will be read",
                       declare);

}  // namespace
}  // namespace spinseek::cli
