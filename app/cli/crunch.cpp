// spinseek crunch: work units to their results.
#include "app/api/cruncher/crunch.h"

#include "app/cli/crunch.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct CrunchCommand {
  api::CrunchRequest request;
  std::optional<std::filesystem::path> out;
  std::optional<std::string> worker;

  void declare(Flags& flags) {
    flags.required("WORK", request.unit, "The folder of a search or a survey, or one work unit");
    flags.option("--worker", worker, "I/N: of a folder's units, run share I of N, counted from 0");
    flags.option("--out", out, "One unit's result file; checkpoints are kept beside it");
    declare_run(flags, request.run);
  }

  void check(bool is_folder) const {
    const std::string name = request.unit.string();
    if (std::error_code ignored; !out && !std::filesystem::exists(request.unit, ignored))
      throw InputError("{}: there is no such file or folder", name);
    if (is_folder && crunch_folder == nullptr)
      throw InputError("{}: it is a folder, and this build runs only single work units", name);
    if (is_folder && out)
      throw InputError("--out: {} is a folder, whose results go beside its plans", name);
    if (!is_folder && worker) throw InputError("--worker: {} is not a search's folder", name);
    if (!is_folder && !out) throw InputError("--out is required for one work unit");
  }

  int run() {
    std::error_code ignored;
    check(std::filesystem::is_directory(request.unit, ignored));
    if (request.run.backend != "cpu") platform::allow_restarts();
    TerminalObserver terminal;
    if (!out) {
      crunch_folder(request.unit, worker.value_or("0/1"), request.run, terminal);
      return 0;
    }
    request.out = *out;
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

const Command<CrunchCommand> kCrunchCommand(
    30, "crunch", "Run a search's work units, or one; run again, it resumes");

}  // namespace
}  // namespace spinseek::cli
