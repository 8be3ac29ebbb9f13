// spinseek simulate: a seeded photon file and its par file.
#include "app/api/simulate.h"

#include <memory>

#include "app/cli/simulate_flags.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct SimulateCommandFlags {
  SimulateFlags simulation;
  std::filesystem::path out;
  bool json = false;
};

int run(const SimulateCommandFlags& flags) {
  const api::SimulateRequest request = flags.simulation.request(flags.out);
  TerminalObserver terminal;
  const api::Simulated made = api::simulate(request, terminal);
  if (flags.json) fmt::print("{}", api::truth_json(request, made.pulsar));
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<SimulateCommandFlags>();
  flags.required("--out", values->out, "The FITS file to write; the par file goes beside it");
  flags.flag("--json", values->json, "Print the true parameters as JSON");
  values->simulation.declare(flags);
  return [values] { return run(*values); };
}

const Command kSimulate(61, "simulate", "Write a seeded photon file, with or without a pulsar",
                        declare);

}  // namespace
}  // namespace spinseek::cli
