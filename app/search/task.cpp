#include "app/search/task.h"

#include "app/runtime/error.h"
#include "app/runtime/files.h"
#include "app/search/crunch.h"
#include "app/search/supervisor.h"
#include "app/search/task_store.h"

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
    // Only new work is saved: BOINC gives up on a task by counting exits without a checkpoint.
    supervisor.save_new_progress();
    throw;
  }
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
