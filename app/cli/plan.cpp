// spinseek plan: cut a search into work units.
#include "app/api/plan.h"

#include <memory>

#include "app/cli/plan_flags.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"

namespace spinseek::cli {
namespace {

struct PlanCommandFlags {
  PlanFlags planning;
  RunOptions run;
  std::optional<std::filesystem::path> out;
  bool dry_run = false;
  bool lazy = false;
  bool json = false;
};

int run(const PlanCommandFlags& flags) {
  if (!flags.out && !flags.dry_run)
    throw InputError("--out is required, unless --dry-run is given");
  TerminalObserver terminal;
  PlanRequest request = flags.planning.request(flags.dry_run ? std::nullopt : flags.out, flags.run);
  request.lazy = flags.lazy;
  const api::PlanReport planned = api::plan(request, terminal);
  if (flags.json) fmt::print("{}", planned.json);
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<PlanCommandFlags>();
  flags.option("--out", values->out, "The folder for the work units");
  flags.flag("--lazy", values->lazy, "Write the plan but no units; 'spinseek units' makes those");
  flags.flag("--dry-run", values->dry_run, "Only print the cost and the sensitivity");
  flags.flag("--json", values->json, "Print those as JSON");
  values->planning.declare(flags);
  flags.group("The device to time");
  declare_device(flags, values->run);
  return [values] { return run(*values); };
}

const Command kPlan(20, "plan", "Cut a search into work units", declare);

}  // namespace
}  // namespace spinseek::cli
