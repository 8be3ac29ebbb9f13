// spinseek crunch: one work unit to its result.
#include "app/api/cruncher/crunch.h"

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct CrunchCommand {
  std::filesystem::path unit;
  std::filesystem::path out;
  RunOptions where;

  void declare(Flags& flags) {
    flags.required("UNIT", unit, "A work unit from 'spinseek plan'");
    flags.required("--out", out, "The result file; checkpoints are kept beside it");
    declare_run(flags, where);
  }

  int run() const {
    if (where.backend != "cpu") platform::allow_restarts();
    TerminalObserver terminal;
    const api::Crunched done = api::crunch({unit, out, where}, terminal);
    if (done.already_done) {
      log::info("{} already answers this unit; remove it to crunch again", out.string());
    } else {
      log::info("wrote {} after {}; the best S is {:.2f}", out.string(),
                format_duration(done.usage.wall), done.result.listed.front().s);
    }
    return 0;
  }
};

const Command<CrunchCommand> kCrunchCommand(30, "crunch",
                                            "Run one work unit; run again, it resumes");

}  // namespace
}  // namespace spinseek::cli
