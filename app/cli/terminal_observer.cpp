#include "app/cli/terminal_observer.h"

#include <cstdlib>

#include "app/terminal/console.h"
#include "base/error.h"

namespace spinseek::cli {

ProgressBar& TerminalObserver::bar() { return bar_ ? *bar_ : bar_.emplace(system_clock()); }

void TerminalObserver::progress(double fraction_done) {
  bar().advance_to(fraction_done);
  if (fraction_done >= 1) bar_.reset();
}

void TerminalObserver::skipped_to(double fraction_done) {
  bar().skip_to(fraction_done);
  if (fraction_done >= 1) bar_.reset();
}

void TerminalObserver::unsaved_work(bool present) {
  trap_.reset();
  if (present) trap_.emplace();
}

void TerminalObserver::stuck(Emergency emergency, const std::string& reason) {
  if (emergency == Emergency::slow_to_stop) console::leave_interrupted(reason);
  console::status("");
  if (emergency == Emergency::hang) {
    log::warning("{}; restarting", reason);
    log::info("spinseek: cannot restart: {}", platform::restart_process().message());
  } else {
    log::info("spinseek: {}", reason);
  }
  std::_Exit(kMachineFailure);  // exit handlers would wait for the device
}

}  // namespace spinseek::cli
