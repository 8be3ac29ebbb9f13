// spinseek search: plan, crunch and merge on this machine.
#include "app/api/search.h"

#include <memory>

#include "app/cli/command_line.h"
#include "app/cli/plan_flags.h"
#include "app/cli/print_report.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct SearchFlags {
  PlanFlags planning;
  RunOptions run;
  std::filesystem::path out;
  bool json = false;
};

int run(const SearchFlags& flags) {
  TerminalObserver terminal;
  return print_report(
      api::search(flags.planning.request(flags.out, flags.run), terminal, command_line()),
      flags.json);
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<SearchFlags>();
  flags.required("--out", values->out, "The folder for the results; the same one resumes");
  flags.flag("--json", values->json, "Print result.json in place of the table");
  values->planning.declare(flags);
  declare_run(flags, values->run);
  return [values] { return run(*values); };
}

const Command kSearch(10, "search", "Search photons for pulsars on this machine", declare);

}  // namespace
}  // namespace spinseek::cli
