// spinseek inject: the part of simulated pulsars that a search finds, against their pulsed
// fraction.
#include "app/api/inject.h"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/box_flags.h"
#include "app/cli/quantities.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/report/wording.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct InjectFlags {
  api::InjectRequest request;
  BoxFlags box;
  std::string profiles = fmt::format("{}", fmt::join(request.profiles, ","));
  std::string levels = fmt::format("{}", fmt::join(request.levels, ","));
  std::optional<std::string> pulsed_fractions;
  bool json = false;
};

std::string json_text(const std::vector<api::Injections>& rows) {
  nlohmann::ordered_json json = nlohmann::ordered_json::array();
  for (const api::Injections& row : rows) {
    json.push_back({{"profile", row.profile},
                    {"pulsed_fraction", row.pulsed_fraction},
                    {"stated_sensitivity", row.stated_sensitivity},
                    {"runs", row.runs},
                    {"found", row.found},
                    {"right_spin", row.right_spin},
                    {"false_alarms", row.false_alarms},
                    {"least_false_alarm_probability", std::pow(10, row.least_log10_false_alarm)},
                    {"cpu_seconds", row.cpu_seconds}});
  }
  return json.dump(2) + "\n";
}

std::string table_text(const std::vector<api::Injections>& rows) {
  Table table{
      {"profile", "pulsed fraction", "runs", "found", "right spin", "false alarms", "CPU s a run"}};
  for (const api::Injections& row : rows) {
    table.push_back({row.profile, fmt::format("{:.3f}", row.pulsed_fraction),
                     std::to_string(row.runs), std::to_string(row.found),
                     std::to_string(row.right_spin), std::to_string(row.false_alarms),
                     fmt::format("{:.3f}", row.cpu_seconds)});
  }
  return aligned_text(table);
}

int run(const InjectFlags& flags) {
  api::InjectRequest request = flags.request;
  request.box = flags.box.request();
  const std::vector<std::string_view> profiles = split_words(flags.profiles, ",");
  request.profiles = {profiles.begin(), profiles.end()};
  request.levels = numbers_flag("--levels", flags.levels);
  if (flags.pulsed_fractions) {
    request.pulsed_fractions = numbers_flag("--pulsed-fractions", *flags.pulsed_fractions);
  }
  TerminalObserver terminal;
  fmt::print("{}", (flags.json ? json_text : table_text)(api::inject(request, terminal)));
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<InjectFlags>();
  api::InjectRequest& request = values->request;
  flags.option("--profiles", values->profiles, "The shapes of pulse to inject");
  flags.option("--levels", values->levels,
               "Pulsed fractions, in units of the sensitivity that 'plan' states; 0 is noise");
  flags.option("--pulsed-fractions", values->pulsed_fractions,
               "The fractions themselves, in place of --levels");
  flags.option("--runs", request.runs, "Searches for each profile and fraction");
  flags.option("--seed", request.seed, "Of the first run; each next one adds 1");
  flags.flag("--json", values->json, "Print JSON");
  flags.group("Observation, as for 'simulate'");
  flags.option("--photons", request.photons, "How many");
  flags.option("--days", request.days, "The span, from MJD 55000");
  flags.option("--source-fraction", request.source_fraction,
               "The part of the photons that come from the source");
  flags.option("--visible-fraction", request.visible_fraction,
               "The part of each spacecraft orbit with photons");
  values->box.declare(flags);
  declare_run(flags, request.run);
  return [values] { return run(*values); };
}

const Command kInject(82, "inject", "Measure a search's sensitivity on simulated pulsars", declare);

}  // namespace
}  // namespace spinseek::cli
