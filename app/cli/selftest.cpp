// spinseek selftest: a device against known answers.
#include <memory>

#include "app/cli/command.h"
#include "app/cli/local_run.h"
#include "app/scoring/version1.h"
#include "app/synthetic/verify_device.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

// The check throws InputError, or says what it saw.
bool passes(const char* name, const std::function<std::string()>& check) {
  try {
    log::info("ok      {}: {}", name, check());
    return true;
  } catch (const InputError& error) {
    log::info("FAILED  {}: {}", name, error.what());
    return false;
  }
}

int run(RunFlags flags) {
  flags.task.log_pacing = false;
  LocalRun local(flags, known_answers().size());
  bool all_right = true;
  for (const KnownAnswer& known : known_answers()) {
    all_right &= passes(known.name, [&] {
      const SyntheticUnit made = synthetic_unit(known.shape);
      const Result result = local.run(*make_v1_unit(made.unit)).result;
      verify_known_answer(known, made, result);
      return fmt::format("2^{} cells, {} trials, S = {:.2f}", known.shape.log2_cells,
                         made.unit.workload.trials(), result.peaks.front().s);
    });
  }
  all_right &= passes("the follow-up", [&] {
    verify_follow_scores(local.backend());
    return "semicoherent and coherent scores";
  });
  const std::string device = local.backend().description();
  if (!all_right) throw MachineError("{} gave wrong answers; do not search with it", device);
  log::info("{} passed", device);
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
