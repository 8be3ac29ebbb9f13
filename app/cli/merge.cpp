// spinseek merge: from the results of work units to what `search` writes.
#include "app/api/merge.h"

#include <memory>

#include "app/cli/command.h"
#include "app/cli/command_line.h"
#include "app/cli/print_report.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct MergeFlags {
  std::vector<std::filesystem::path> results;
  std::filesystem::path out;
  std::optional<std::filesystem::path> unit;
  std::optional<std::filesystem::path> plan;
  bool json = false;
};

int run(const MergeFlags& flags) {
  TerminalObserver terminal;
  return std::visit(
      [&](const auto& report) { return print_report(report, flags.json); },
      api::merge({flags.results, flags.out, flags.plan, flags.unit, command_line()}, terminal));
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<MergeFlags>();
  flags.required("RESULT", values->results,
                 "Result files, folders of them, or the folder of a search or a survey");
  flags.required("--out", values->out, "The folder for result.json and the report");
  flags.option("--unit", values->unit,
               "Any work unit of the search, for the last fit and the plots (default: one that is "
               "beside the results or in --out)");
  flags.option("--plan", values->plan, "The search's folder, in place of --unit");
  flags.flag("--json", values->json, "Print result.json in place of the table");
  return [values] { return run(*values); };
}

const Command kMerge(40, "merge", "Combine the results of work units", declare);

}  // namespace
}  // namespace spinseek::cli
