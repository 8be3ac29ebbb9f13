// A work unit run as a good guest: paced, watched, checkpointed, and obedient to its host.
#pragma once

#include <filesystem>
#include <optional>

#include "app/task/pacer.h"
#include "app/task/task_control.h"
#include "app/task/thermostat.h"
#include "app/unit/result.h"
#include "base/clock.h"
#include "kernels/backend/backend.h"

namespace spinseek {

inline constexpr Seconds kDefaultHangTimeout = 30;

// The largest values that the flags of either executable take.
inline constexpr Seconds kMaxHangTimeout = 86400;
inline constexpr int kMaxThreads = 1024;
inline constexpr int kMaxGpuMegabytes = 1 << 24;

struct TaskOptions {
  PacingOptions pacing;
  // A GPU job has hung when it takes longer than this and 50 times what it should. Loading, and
  // the first job of a kind, which may compile kernels, get ten times as long. 0 for no limit.
  Seconds hang_timeout = kDefaultHangTimeout;
  bool log_pacing = true;
  int gpu_max_celsius = kNoTemperatureLimit;
};

// The time from the first job's submission to the result, which leaves out start-up.
struct TaskUsage {
  Seconds wall = 0;
  Seconds cpu = 0;  // of the whole process
};

struct TaskOutcome {
  Result result;
  TaskUsage usage;
};

// Resumes from the checkpoint at that path and saves to it; with an empty path, does neither.
// Throws Stopped, after saving, if the host asks. After a hang or a reset of the device it
// calls TaskControl::abandon.
TaskOutcome run_task(const WorkUnit& unit, Backend& backend, TaskControl& control,
                     const TaskOptions& options, const std::filesystem::path& checkpoint = {},
                     Clock& clock = system_clock());

// The unit's result, if an earlier run left it at that path. Warns of anything else there.
std::optional<Result> earlier_result(const WorkUnit& unit, const std::filesystem::path& path);

void discard_checkpoints(const std::filesystem::path& checkpoint);

// Writes the result, and only then removes the task's checkpoints.
void deliver(const Result& result, const std::filesystem::path& path,
             const std::filesystem::path& checkpoint);

}  // namespace spinseek
