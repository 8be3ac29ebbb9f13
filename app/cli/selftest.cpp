// spinseek selftest: a device against known answers.
#include "app/api/cruncher/selftest.h"

#include <memory>

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"

namespace spinseek::cli {
namespace {

int run(const RunOptions& where) {
  TerminalObserver terminal;
  const api::SelfTest test = api::selftest(where, terminal);
  if (!test.passed())
    throw MachineError("{} gave wrong answers; do not search with it", test.device);
  log::info("{} passed", test.device);
  return 0;
}

Action declare(Flags& flags) {
  const auto where = std::make_shared<RunOptions>();
  declare_run(flags, *where);
  return [where] { return run(*where); };
}

const Command command(90, "selftest", "Check a device against known answers", declare);

}  // namespace
}  // namespace spinseek::cli
