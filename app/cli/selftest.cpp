// spinseek selftest: a device against known answers.
#include "app/api/cruncher/selftest.h"

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"

namespace spinseek::cli {
namespace {

struct SelfTestCommand {
  RunOptions where;

  void declare(Flags& flags) { declare_run(flags, where); }

  int run() const {
    TerminalObserver terminal;
    const api::SelfTest test = api::selftest(where, terminal);
    if (!test.passed())
      throw MachineError("{} gave wrong answers; do not search with it", test.device);
    log::info("{} passed", test.device);
    return 0;
  }
};

const Command<SelfTestCommand> kSelfTestCommand(90, "selftest",
                                                "Check a device against known answers");

}  // namespace
}  // namespace spinseek::cli
