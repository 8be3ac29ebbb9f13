// spinseek inspect: what a file holds, and how it will be read.
#include "app/api/inspect.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/request_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/terminal/console.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const api::SpacecraftSummary& file) {
  return {{"file", file.file},
          {"format", "spacecraft positions (FT2 or orbit), for --spacecraft"},
          {"telescope", file.telescope},
          {"rows", file.rows},
          {"first_mjd", file.mjds.low},
          {"last_mjd", file.mjds.high}};
}

Json json_of(const api::EventSummary& file) {
  Json json = {{"file", file.file}, {"format", file.format}};
  if (!file.telescope.empty()) json["telescope"] = file.telescope;
  json["rows"] = file.rows;
  if (file.mjds) json.update({{"first_mjd", file.mjds->low}, {"last_mjd", file.mjds->high}});
  json["frame"] = frame_name(file.frame);
  json["time_system"] = file.time_system;
  if (file.centre)
    json.update({{"ra", file.centre->ra_degrees}, {"dec", file.centre->dec_degrees}});
  json["columns"] = file.columns;
  json["weight_columns"] = file.weight_columns;
  return json;
}

Json json_of(const api::RefusedFile& file) {
  const FileOutline& outline = file.outline;
  Json json = {{"file", file.file}, {"format", outline.format}};
  if (!outline.telescope.empty()) json["telescope"] = outline.telescope;
  json["rows"] = outline.rows;
  if (!outline.tables.empty())
    json.update({{"columns", outline.columns}, {"tables", outline.tables}});
  if (!outline.keywords.empty()) json["keywords"] = outline.keywords;
  json["problem"] = in_flags(file.problem);
  return json;
}

Json json_of(const api::Inspection& inspection) {
  Json json = {{"files", Json::array()}};
  for (const auto& file : inspection.files) {
    json["files"].push_back(std::visit([](const auto& summary) { return json_of(summary); }, file));
  }
  if (const std::optional<api::Reading>& reading = inspection.reading) {
    json["reading"] = {{"photons", reading->photons},
                       {"weights", in_flags(reading->weighting)},
                       {"times", in_flags(reading->timing)},
                       {"sum_of_squared_weights", reading->squared_weights},
                       {"pairs_at_window_524288", reading->pairs}};
  }
  if (inspection.problem) json["reading"] = {{"problem", in_flags(*inspection.problem)}};
  return json;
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

struct InspectCommand {
  api::InspectRequest request;
  bool as_json = false;

  void declare(Flags& flags) {
    declare_photons(flags, request.photons);
    flags.option("--par", request.par, "Take the source's position from this par file");
    flags.flag("--json", as_json, "Print JSON");
  }

  int run() const {
    TerminalObserver terminal;
    const Json json = json_of(api::inspect(request, terminal));
    if (as_json) {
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
};

const Command<InspectCommand> kInspectCommand(
    62, "inspect", "Say what a photon or spacecraft file holds, and how it will be read");

}  // namespace
}  // namespace spinseek::cli
