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

// These texts name the fields of a request.
void name_flags(Json& section) {
  for (const char* key : {"weights", "times", "problem"}) {
    if (section.contains(key)) section[key] = in_flags(section[key].get<std::string>());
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
    Json json = api::inspect(request, terminal);
    std::ranges::for_each(json["files"], name_flags);
    if (json.contains("reading")) name_flags(json["reading"]);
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
