// Work units run in turn on this machine, on one back end and under one progress bar.
#pragma once

#include <filesystem>
#include <memory>

#include "app/cli/run_flags.h"
#include "app/terminal/terminal_control.h"

namespace spinseek::cli {

// Ctrl-C during a unit writes its checkpoint and throws Stopped, which main() reports. After a hang
// the whole command starts again, so it must be able to resume.
class LocalRun {
 public:
  // Opens the back end. The progress bar spans `units` calls of run(), of about equal cost.
  explicit LocalRun(const RunFlags& flags, std::size_t units = 1);

  Backend& backend() { return *backend_; }

  // Leaves the unit's result at that path, with checkpoints beside it until then. If the file
  // already answers this unit, nothing is run.
  Result run(const WorkUnit& unit, const std::filesystem::path& result_path);

  // Without files. A hang is then an error.
  TaskOutcome run(const WorkUnit& unit);

  // Of all units so far.
  TaskUsage usage() const { return usage_; }
  std::size_t units_already_done() const { return already_done_; }

 private:
  TaskOutcome run_one(const WorkUnit& unit, const std::filesystem::path& checkpoint);

  TaskOptions options_;
  std::unique_ptr<Backend> backend_;
  TerminalControl control_;
  TaskUsage usage_;
  std::size_t already_done_ = 0;
};

}  // namespace spinseek::cli
