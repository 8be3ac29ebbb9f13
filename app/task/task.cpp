#include "app/task/task.h"

#include "app/runtime/error.h"
#include "app/runtime/files.h"
#include "app/runtime/log.h"
#include "app/search/crunch.h"
#include "app/task/supervisor.h"
#include "app/task/task_store.h"

namespace spinseek {

TaskOutcome run_task(const WorkUnit& unit, Backend& backend, Host& host, const TaskOptions& options,
                     const std::filesystem::path& checkpoint, Clock& clock) {
  TaskStore store(checkpoint);
  Checkpoint progress = store.load(unit);
  Supervisor supervisor(backend, host, options, store, progress, clock);
  try {
    Result result = crunch(unit, backend, supervisor, progress);
    return {std::move(result), supervisor.finish()};
  } catch (const DeviceUnavailable&) {
    supervisor.save();
    throw;
  }
}

std::optional<Result> earlier_result(const WorkUnit& unit, const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  try {
    Result result = read_result(path);
    if (result.unit_id == unit_id(unit)) return result;
    log::warning("{}: it answers another work unit; it will be replaced", path.string());
  } catch (const InputError& error) {
    log::warning("{}; it will be replaced", error.what());
  }
  return std::nullopt;
}

void discard_checkpoints(const std::filesystem::path& checkpoint) {
  TaskStore(checkpoint).remove();
}

void deliver(const Result& result, const std::filesystem::path& path,
             const std::filesystem::path& checkpoint) {
  write_file(path, format_result(result));
  discard_checkpoints(checkpoint);
}

}  // namespace spinseek
