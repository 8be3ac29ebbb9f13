// spinseek merge: from the results of work units to what `search` writes.
#include "app/api/merge.h"

#include "app/cli/command.h"
#include "app/cli/print_report.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct MergeCommand {
  api::MergeRequest request;
  bool json = false;

  void declare(Flags& flags) {
    flags.required("RESULT", request.results,
                   "Result files, folders of them, or the folder of a search or a survey");
    flags.required("--out", request.out, "The folder for result.json and the report");
    flags.option(
        "--unit", request.unit,
        "Any work unit of the search, for the last fit and the plots (default: one that is "
        "beside the results or in --out)");
    flags.option("--plan", request.plan, "The search's folder, in place of --unit");
    flags.flag("--json", json, "Print result.json in place of the table");
  }

  int run() {
    TerminalObserver terminal;
    request.command = command_line();
    return std::visit([&](const auto& report) { return print_report(report, json); },
                      api::merge(request, terminal));
  }
};

const Command<MergeCommand> kMergeCommand(40, "merge", "Combine the results of work units");

}  // namespace
}  // namespace spinseek::cli
