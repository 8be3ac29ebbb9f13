// spinseek inject: the part of simulated pulsars that a search finds, against their pulsed
// fraction.
#include "app/api/inject.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/cli/quantities.h"
#include "app/cli/request_flags.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/report/wording.h"

namespace spinseek::cli {
namespace {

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

struct InjectCommand {
  api::InjectRequest request;
  bool json = false;

  void declare(Flags& flags) {
    flags.parsed("--profiles", request.profiles, words_flag, "The shapes of pulse to inject",
                 fmt::to_string(fmt::join(request.profiles, ",")));
    flags.parsed("--levels", request.levels, numbers_flag,
                 "Pulsed fractions, in units of the sensitivity that 'plan' states; 0 is noise",
                 fmt::to_string(fmt::join(request.levels, ",")));
    flags.parsed("--pulsed-fractions", request.pulsed_fractions, numbers_flag,
                 "The fractions themselves, in place of --levels");
    flags.option("--runs", request.runs, "Searches for each profile and fraction");
    flags.option("--seed", request.seed, "The first run's seed; each next one adds 1");
    flags.flag("--json", json, "Print JSON");
    flags.group("Observation, as for 'simulate'");
    flags.option("--photons", request.photons, "How many");
    flags.option("--days", request.days, "The span, from MJD 55000");
    flags.option("--source-fraction", request.source_fraction,
                 "The part of the photons that come from the source");
    flags.option("--visible-fraction", request.visible_fraction,
                 "The part of each spacecraft orbit with photons");
    declare_box(flags, request.box);
    declare_run(flags, request.run);
  }

  int run() const {
    TerminalObserver terminal;
    fmt::print("{}", (json ? json_text : table_text)(api::inject(request, terminal)));
    return 0;
  }
};

const Command<InjectCommand> kInjectCommand(82, "inject",
                                            "Measure a search's sensitivity on simulated pulsars");

}  // namespace
}  // namespace spinseek::cli
