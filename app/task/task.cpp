#include "app/task/task.h"

#include "app/task/paced_scheduler.h"
#include "app/task/task_store.h"
#include "app/unit/crunch.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"

namespace spinseek {

TaskOutcome run_task(const WorkUnit& unit, Backend& backend, TaskControl& control,
                     const TaskOptions& options, const std::filesystem::path& checkpoint,
                     Clock& clock) {
  TaskStore store(checkpoint);
  Checkpoint progress = store.load(unit);
  backend.allow_for_faults(store.earlier_faults());
  PacedScheduler scheduler(backend, control, options, store, progress, clock);
  try {
    Result result = compute_result(unit, backend, scheduler, progress);
    return {std::move(result), scheduler.finish()};
  } catch (const DeviceUnavailable&) {
    scheduler.save();
    throw;
  } catch (const DeviceLost& error) {
    scheduler.lose_device(error);
  }
}

std::optional<Result> earlier_result(const WorkUnit& unit, const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  try {
    Result result = read_result(path);
    if (result.unit_id == unit.id) return result;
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
  write_file(path, result.file);
  discard_checkpoints(checkpoint);
}

}  // namespace spinseek
