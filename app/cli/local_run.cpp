#include "app/cli/local_run.h"

#include "base/error.h"
#include "base/platform.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;

// There is no place for one beside a pipe or a device.
fs::path checkpoint_beside(const fs::path& result_path) {
  std::error_code ignored;
  return fs::is_other(result_path, ignored) ? fs::path() : fs::path(result_path) += ".checkpoint";
}

}  // namespace

LocalRun::LocalRun(const RunFlags& flags, std::size_t units)
    : options_(flags.task),
      backend_(open_backend(flags.device_choice())),
      control_(units, flags.checkpoint_interval) {}

TaskOutcome LocalRun::run_one(const WorkUnit& unit, const fs::path& checkpoint) {
  TaskOutcome outcome = run_task(unit, *backend_, control_, options_, checkpoint);
  options_.log_pacing = false;  // the other units would say the same
  usage_.wall += outcome.usage.wall;
  usage_.cpu += outcome.usage.cpu;
  control_.task_done();
  return outcome;
}

Result LocalRun::run(const WorkUnit& unit, const fs::path& result_path) {
  const fs::path checkpoint = checkpoint_beside(result_path);
  if (std::optional<Result> result = earlier_result(unit, result_path)) {
    discard_checkpoints(checkpoint);
    ++already_done_;
    control_.task_done();
    return std::move(*result);
  }
  const platform::InterruptTrap trap;
  Result result = run_one(unit, checkpoint).result;
  deliver(result, result_path, checkpoint);
  if (platform::interrupted()) throw Stopped("stopped; the same command resumes");
  return result;
}

TaskOutcome LocalRun::run(const WorkUnit& unit) { return run_one(unit, {}); }

}  // namespace spinseek::cli
