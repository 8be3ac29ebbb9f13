// spinseek refine: search about a known solution, and fit.
#include "app/api/refine.h"

#include <memory>

#include "app/cli/command_line.h"
#include "app/cli/print_report.h"
#include "app/cli/refine_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct RefineCommandFlags {
  RefineFlags refine;
  std::filesystem::path out;
  bool json = false;
};

int run(const RefineCommandFlags& flags) {
  TerminalObserver terminal;
  api::RefineRequest request = flags.refine.request(flags.out);
  request.command = command_line();
  return print_report(api::refine(request, terminal), flags.json);
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<RefineCommandFlags>();
  values->refine.declare(flags);
  flags.required("--out", values->out, "The folder for the results");
  flags.flag("--json", values->json, "Print result.json in place of the table");
  return [values] { return run(*values); };
}

const Command kRefine(15, "refine", "Search about a known solution or a candidate, and fit",
                      declare);

}  // namespace
}  // namespace spinseek::cli
