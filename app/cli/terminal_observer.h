// The library's observer in a command: messages and a progress bar on stderr, Ctrl-C, and a restart
// after a hang.
#pragma once

#include <optional>

#include "app/run/observer.h"
#include "app/terminal/progress_bar.h"
#include "base/platform.h"

namespace spinseek::cli {

class TerminalObserver final : public Observer {
 public:
  void message(log::Severity severity, std::string_view text) override { show_(severity, text); }
  void progress(double fraction_done) override;
  void skipped_to(double fraction_done) override;
  bool cancelled() override { return platform::interrupted(); }
  // At any other time, Ctrl-C simply ends the process.
  void unsaved_work(bool present) override;
  void stuck(Emergency emergency, const std::string& reason) override;

 private:
  ProgressBar& bar();

  log::Listener show_ = log::listener();  // the program's own
  std::optional<ProgressBar> bar_;
  std::optional<platform::InterruptTrap> trap_;
};

}  // namespace spinseek::cli
