#include "app/terminal/terminal_control.h"

#include <algorithm>
#include <cstdlib>

#include "app/terminal/console.h"
#include "base/error.h"
#include "base/log.h"
#include "base/platform.h"

namespace spinseek {

TerminalControl::TerminalControl(std::size_t tasks, Seconds checkpoint_interval, Clock& clock)
    : clock_(clock),
      tasks_(std::max<std::size_t>(tasks, 1)),
      checkpoint_interval_(checkpoint_interval),
      last_checkpoint_(clock.now()),
      bar_(clock) {}

double TerminalControl::overall(double fraction_of_task) const {
  return (static_cast<double>(tasks_done_) + fraction_of_task) / static_cast<double>(tasks_);
}

void TerminalControl::task_done() {
  bar_.skip_to(overall(1));
  ++tasks_done_;
  task_reported_ = false;
  last_checkpoint_ = clock_.now();
  if (tasks_done_ >= tasks_) console::status("");
}

Request TerminalControl::request() {
  return platform::interrupted() ? Request::stop : Request::run;
}

void TerminalControl::progress(double fraction_done) {
  // A task's first report is mostly what its checkpoint held.
  if (!task_reported_) bar_.skip_to(overall(fraction_done));
  task_reported_ = true;
  bar_.advance_to(overall(fraction_done));
}

bool TerminalControl::checkpoint_due() {
  return clock_.now() - last_checkpoint_ >= checkpoint_interval_;
}

void TerminalControl::checkpoint_tried(bool /*written*/) { last_checkpoint_ = clock_.now(); }

void TerminalControl::abandon(Emergency emergency, const std::string& reason) {
  if (emergency == Emergency::slow_to_stop) leave_interrupted(reason);
  console::status("");
  if (emergency == Emergency::hang) {
    log::warning("{}; restarting", reason);
    log::info("spinseek: cannot restart: {}", platform::restart_process().message());
  } else {
    log::info("spinseek: {}", reason);
  }
  std::_Exit(kMachineFailure);  // exit handlers would wait for the device
}

void leave_interrupted(const std::string& message) {
  console::status("");
  log::info("spinseek: {}", message);
  platform::exit_interrupted();
}

}  // namespace spinseek
