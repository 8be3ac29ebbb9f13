// spinseek search: plan, crunch and merge on this machine.
#include "app/api/search.h"

#include "app/cli/print_report.h"
#include "app/cli/request_flags.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct SearchCommand {
  PlanRequest request;
  bool json = false;

  void declare(Flags& flags) {
    flags.required("--out", request.out.emplace(),
                   "The folder for the results; the same one resumes");
    flags.flag("--json", json, "Print result.json in place of the table");
    declare_plan(flags, request);
    declare_run(flags, request.run);
  }

  int run() const {
    TerminalObserver terminal;
    return print_report(api::search(request, terminal, command_line()), json);
  }
};

const Command<SearchCommand> kSearchCommand(10, "search",
                                            "Search photons for pulsars on this machine");

}  // namespace
}  // namespace spinseek::cli
