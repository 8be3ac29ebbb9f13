// spinseek crunch: one work unit to its result.
#include "app/api/cruncher/crunch.h"

#include <memory>

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct Arguments {
  std::filesystem::path unit;
  std::filesystem::path out;
  RunOptions run;
};

int run(const Arguments& arguments) {
  if (arguments.run.backend != "cpu") platform::allow_restarts();
  TerminalObserver terminal;
  const api::Crunched done = api::crunch({arguments.unit, arguments.out, arguments.run}, terminal);
  if (done.already_done) {
    log::info("{} already answers this unit; remove it to crunch again", arguments.out.string());
  } else {
    log::info("wrote {} after {}; the best S is {:.2f}", arguments.out.string(),
              format_duration(done.usage.wall), done.result.listed.front().s);
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("UNIT", arguments->unit, "A work unit from 'spinseek plan'");
  flags.required("--out", arguments->out, "The result file; checkpoints are kept beside it");
  declare_run(flags, arguments->run);
  return [arguments] { return run(*arguments); };
}

const Command command(30, "crunch", "Run one work unit; run again, it resumes", declare);

}  // namespace
}  // namespace spinseek::cli
