// spinseek submit: a search's workers and its merge, as jobs of Slurm or HTCondor.
#include "app/api/submit.h"

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "base/error.h"

namespace spinseek::cli {
namespace {

struct SubmitCommand {
  api::SubmitRequest request;
  bool slurm = false;
  bool condor = false;

  void declare(Flags& flags) {
    flags.required("DIR", request.folder, "The folder of a search or a survey");
    flags.flag("--slurm", slurm, "Submit to Slurm");
    flags.flag("--condor", condor, "Submit to HTCondor");
    flags.option("--workers", request.workers,
                 "How many jobs share the work (default: by its cost, up to 100)");
    flags.option("--site", request.site,
                 "A file of your own lines for the jobs, such as a partition or an account");
    flags.flag("--dry-run", request.dry_run, "Only print the job files");
    declare_run(flags, request.run);
  }

  int run() {
    if (slurm == condor) throw InputError("give either --slurm or --condor");
    request.scheduler = slurm ? api::Scheduler::slurm : api::Scheduler::condor;
    TerminalObserver terminal;
    for (const JobFile& file : api::submit(request, terminal)) {
      if (request.dry_run) fmt::print("==> {} <==\n{}\n", file.name, file.text);
    }
    return 0;
  }
};

const Command<SubmitCommand> kSubmitCommand(32, "submit",
                                            "Run a search on a Slurm or HTCondor cluster");

}  // namespace
}  // namespace spinseek::cli
