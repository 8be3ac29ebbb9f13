// spinseek selftest: a device against known answers.
#include <memory>

#include "app/cli/command.h"
#include "app/cli/local_run.h"
#include "app/runtime/error.h"
#include "app/runtime/log.h"
#include "app/search/verify_device.h"

namespace spinseek::cli {
namespace {

bool passes(const KnownAnswer& known, LocalRun& local) {
  const SyntheticUnit made = synthetic_unit(known.shape);
  const TaskOutcome outcome = local.run(made.unit);
  try {
    verify_known_answer(known, made, outcome.result);
  } catch (const InputError& error) {
    log::info("FAILED  {}: {}", known.name, error.what());
    return false;
  }
  log::info("ok      {}: 2^{} cells, {} trials, S = {:.2f}", known.name, known.shape.log2_cells,
            made.unit.workload.trials(), outcome.result.peaks.front().s);
  return true;
}

int run(RunFlags flags) {
  flags.task.log_pacing = false;
  LocalRun local(flags, known_answers().size());
  int failures = 0;
  for (const KnownAnswer& known : known_answers()) failures += passes(known, local) ? 0 : 1;
  if (failures > 0) {
    throw MachineError("{} gave {} wrong answers of {}; do not search with it",
                       local.backend().description(), failures, known_answers().size());
  }
  log::info("{} passed", local.backend().description());
  return 0;
}

Action declare(Flags& flags) {
  const auto where = std::make_shared<RunFlags>();
  where->declare(flags);
  return [where] { return run(*where); };
}

const Command command(90, "selftest", "Check a device against known answers", declare);

}  // namespace
}  // namespace spinseek::cli
