// spinseek refine: search about a known solution, and fit.
#include "app/api/refine.h"

#include "app/cli/print_report.h"
#include "app/cli/request_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct RefineCommand {
  api::RefineRequest request;
  bool json = false;

  void declare(Flags& flags) {
    declare_refine(flags, request);
    flags.required("--out", request.out.emplace(), "The folder for the results");
    flags.flag("--json", json, "Print result.json in place of the table");
  }

  int run() {
    TerminalObserver terminal;
    request.command = command_line();
    return print_report(api::refine(request, terminal), json);
  }
};

const Command<RefineCommand> kRefineCommand(
    15, "refine", "Search about a known solution or a candidate, and fit");

}  // namespace
}  // namespace spinseek::cli
