// spinseek plan: cut a search into work units.
#include "app/api/plan.h"

#include "app/cli/request_flags.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"

namespace spinseek::cli {
namespace {

struct PlanCommand {
  PlanRequest request;
  bool dry_run = false;
  bool json = false;

  void declare(Flags& flags) {
    flags.option("--out", request.out, "The folder for the work units");
    flags.flag("--lazy", request.lazy, "Write the plan but no units; 'spinseek units' makes those");
    flags.flag("--dry-run", dry_run, "Only print the cost and the sensitivity");
    flags.flag("--json", json, "Print those as JSON");
    declare_plan(flags, request);
    flags.group("The device to time");
    declare_device(flags, request.run);
  }

  int run() {
    if (!request.out && !dry_run) throw InputError("--out is required, unless --dry-run is given");
    TerminalObserver terminal;
    if (dry_run && (request.out || request.lazy)) {
      terminal.message(log::Severity::warning,
                       "`dry_run` writes nothing, so `out` and `lazy` have no effect");
    }
    if (dry_run) request.out.reset();
    const api::PlanReport planned = api::plan(request, terminal);
    if (json) fmt::print("{}", planned.json);
    return 0;
  }
};

const Command<PlanCommand> kPlanCommand(20, "plan", "Cut a search into work units");

}  // namespace
}  // namespace spinseek::cli
