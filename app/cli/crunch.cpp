// spinseek crunch: one work unit to its result.
#include "app/api/cruncher/crunch.h"

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct CrunchCommand {
  api::CrunchRequest request;

  void declare(Flags& flags) {
    flags.required("UNIT", request.unit, "A work unit from 'spinseek plan'");
    flags.required("--out", request.out, "The result file; checkpoints are kept beside it");
    declare_run(flags, request.run);
  }

  int run() const {
    if (request.run.backend != "cpu") platform::allow_restarts();
    TerminalObserver terminal;
    const api::Crunched done = api::crunch(request, terminal);
    if (done.already_done) {
      log::info("{} already answers this unit; remove it to crunch again", request.out.string());
    } else {
      log::info("wrote {} after {}; the best S is {:.2f}", request.out.string(),
                format_duration(done.usage.wall), done.result.listed.front().s);
    }
    return 0;
  }
};

const Command<CrunchCommand> kCrunchCommand(30, "crunch",
                                            "Run one work unit; run again, it resumes");

}  // namespace
}  // namespace spinseek::cli
