// Notices that a task's thread is stuck in a call to the device, which nothing can interrupt.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "app/task/task_control.h"
#include "base/clock.h"

namespace spinseek {

// Decides when a call or a stop is overdue. It has no thread, so that tests can drive it.
class Deadline {
 public:
  static constexpr Seconds kRound = 0.2;
  // A task has 2 s to stop, and needs some of that to write its checkpoint.
  static constexpr Seconds kStopGrace = 1.2;

  // The task has this long until its next call here; without a value, as long as it likes.
  void allow(std::optional<Seconds> allowance);

  // One round of the watchdog. Gives Emergency::hang or Emergency::slow_to_stop if it is time.
  std::optional<Emergency> check(Seconds now, Request request);

  Seconds waited() const { return waited_; }

 private:
  std::optional<Seconds> allowance_;
  std::optional<Seconds> last_check_;
  Seconds waited_ = 0;
  std::optional<Seconds> stopping_for_;
};

class Watchdog {
 public:
  // `alarm` is called on the watchdog's own thread, at most once, with the time waited.
  Watchdog(Clock& clock, TaskControl& control, std::function<void(Emergency, Seconds)> alarm);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  void allow(std::optional<Seconds> allowance);

 private:
  void watch();

  Clock& clock_;
  TaskControl& control_;
  std::function<void(Emergency, Seconds)> alarm_;
  std::mutex mutex_;
  std::condition_variable dismissal_;
  bool dismissed_ = false;
  Deadline deadline_;
  std::thread thread_;
};

}  // namespace spinseek
