// The control of tasks that run from the command line, one after another under one progress bar.
#pragma once

#include <cstddef>

#include "app/task/task_control.h"
#include "app/terminal/progress_bar.h"
#include "base/clock.h"

namespace spinseek {

// It stops a task on Ctrl-C if a platform::InterruptTrap lives, and restarts the command after a
// hang.
class TerminalControl final : public TaskControl {
 public:
  // The tasks are of about equal cost.
  TerminalControl(std::size_t tasks, Seconds checkpoint_interval, Clock& clock = system_clock());

  // Call after each task, also one that an earlier run had finished.
  void task_done();

  Request request() override;
  void progress(double fraction_done) override;
  bool checkpoint_due() override;
  void checkpoint_tried(bool written) override;
  void abandon(Emergency emergency, const std::string& reason) override;

 private:
  double overall(double fraction_of_task) const;

  Clock& clock_;
  std::size_t tasks_;
  std::size_t tasks_done_ = 0;
  bool task_reported_ = false;
  Seconds checkpoint_interval_;
  Seconds last_checkpoint_;
  ProgressBar bar_;
};

// Prints the message of a task that Ctrl-C stopped, and ends the process.
[[noreturn]] void leave_interrupted(const std::string& message);

}  // namespace spinseek
