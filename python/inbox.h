// The library's observer for Python. A call runs on a thread of its own and never touches the
// interpreter; the caller's thread collects the news from here.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/run/observer.h"

namespace spinseek::python {

struct News {
  std::vector<std::pair<log::Severity, std::string>> messages;  // since the last look
  std::optional<double> done;                                   // the fraction of the work
  double skipped = 0;                                           // of that, by an earlier run
  bool has_unsaved_work = false;
  std::optional<std::string> stuck;  // why the call may never return
};

class Inbox final : public Observer {
 public:
  void message(log::Severity severity, std::string_view text) override;
  void progress(double fraction_done) override;
  void skipped_to(double fraction_done) override;
  bool cancelled() override { return cancelled_; }
  void unsaved_work(bool present) override;
  void stuck(Emergency emergency, const std::string& reason) override;

  News collect();
  void cancel() { cancelled_ = true; }

 private:
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  News news_;
};

}  // namespace spinseek::python
