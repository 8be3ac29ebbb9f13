// How the caller of the library hears from it, and cancels it.
//
// Every call takes a request and an observer, and returns values. It throws InputError for a bad
// request or file, MachineError if the machine fails, and Stopped if it is cancelled. Errors and
// messages name a request's fields in backticks, as in `max_pairs`.
#pragma once

#include <string>
#include <string_view>
#include "app/task/task_control.h"
#include "base/log.h"
#include "base/range.h"

namespace spinseek {

// As it stands, it hears nothing and never cancels.
class Observer {
 public:
  virtual ~Observer() = default;

  // One line. Any thread may send it.
  virtual void message(log::Severity /*severity*/, std::string_view /*text*/) {}

  // From 0 to 1. After 1, a call may start on a further piece of work.
  virtual void progress(double /*fraction_done*/) {}
  // The same, for work that an earlier run did, which says nothing about speed.
  virtual void skipped_to(double /*fraction_done*/) {}

  // Any thread may ask. Once it is true, the call saves what it can and throws Stopped.
  virtual bool cancelled() { return false; }

  // True while there is work that cancelling would save, and ending the process would lose.
  virtual void unsaved_work(bool /*present*/) {}

  // From another thread: the device does not answer, and what could be saved has been. A program
  // may end or restart its process here. Otherwise the call throws when the driver lets it.
  virtual void stuck(Emergency /*emergency*/, const std::string& /*reason*/) {}
};

// While the result lives, this thread's messages go to the observer.
[[nodiscard]] log::Scope listen(Observer& observer);

void stop_if_cancelled(Observer& observer);

// While one lives, the observer knows that there is work which cancelling would save.
class UnsavedWork {
 public:
  explicit UnsavedWork(Observer& observer) : observer_(observer) { observer_.unsaved_work(true); }
  ~UnsavedWork() { observer_.unsaved_work(false); }
  UnsavedWork(const UnsavedWork&) = delete;
  UnsavedWork& operator=(const UnsavedWork&) = delete;

 private:
  Observer& observer_;
};

// Makes the progress of each part a share of the whole.
class SharedProgress : public Observer {
 public:
  explicit SharedProgress(Observer& whole) : whole_(whole) {}

  void start_next(double share) { part_ = {part_.high, part_.high + share}; }

  void message(log::Severity severity, std::string_view text) override {
    whole_.message(severity, text);
  }
  void progress(double fraction_done) override { whole_.progress(overall(fraction_done)); }
  void skipped_to(double fraction_done) override { whole_.skipped_to(overall(fraction_done)); }
  bool cancelled() override { return whole_.cancelled(); }
  void unsaved_work(bool present) override { whole_.unsaved_work(present); }
  void stuck(Emergency emergency, const std::string& reason) override {
    whole_.stuck(emergency, reason);
  }

 private:
  double overall(double fraction) const {
    const double done = part_.low + fraction * part_.width();
    return done > 1 - 1e-9 ? 1 : done;
  }

  Observer& whole_;
  Range part_;
};

}  // namespace spinseek
