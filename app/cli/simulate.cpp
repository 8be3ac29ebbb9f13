// spinseek simulate: a seeded photon file and its par file.
#include "app/api/simulate.h"

#include "app/cli/request_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct SimulateCommand {
  api::SimulateRequest request;
  bool json = false;

  void declare(Flags& flags) {
    flags.required("--out", request.out.emplace(),
                   "The FITS file to write; the par file goes beside it");
    flags.flag("--json", json, "Print the true parameters as JSON");
    declare_simulate(flags, request);
  }

  int run() const {
    TerminalObserver terminal;
    const api::Simulated made = api::simulate(request, terminal);
    if (json) fmt::print("{}", api::truth_json(request, made.pulsar));
    return 0;
  }
};

const Command<SimulateCommand> kSimulateCommand(
    61, "simulate", "Write a seeded photon file, with or without a pulsar");

}  // namespace
}  // namespace spinseek::cli
