#include "app/task/watchdog.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/log.h"

namespace spinseek {

void Deadline::allow(std::optional<Seconds> allowance) {
  allowance_ = allowance;
  waited_ = 0;
}

std::optional<Emergency> Deadline::check(Seconds now, Request request) {
  // A long gap between rounds means that the laptop slept or the process was stopped, which is no
  // fault of the device's. Only time that the watchdog lived through counts.
  const Seconds lived = std::min(now - last_check_.value_or(now), 2 * kRound);
  last_check_ = now;
  waited_ += lived;
  if (request == Request::stop) {
    stopping_for_ = stopping_for_ ? *stopping_for_ + lived : 0;
    if (*stopping_for_ >= kStopGrace) return Emergency::slow_to_stop;
  } else if (allowance_ && waited_ > *allowance_) {
    return Emergency::hang;
  }
  return std::nullopt;
}

Watchdog::Watchdog(Clock& clock, TaskControl& control,
                   std::function<void(Emergency, Seconds)> alarm)
    : clock_(clock),
      control_(control),
      alarm_(std::move(alarm)),
      thread_([this, listener = log::listener()] {
        const log::Scope messages(listener);
        watch();
      }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  dismissal_.notify_one();
  thread_.join();
}

void Watchdog::allow(std::optional<Seconds> allowance) {
  const std::lock_guard lock(mutex_);
  deadline_.allow(allowance);
}

void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  const std::chrono::duration<double> round(Deadline::kRound);
  while (!dismissal_.wait_for(lock, round, [this] { return dismissed_; })) {
    if (const auto emergency = deadline_.check(clock_.now(), control_.request())) {
      const Seconds waited = deadline_.waited();
      lock.unlock();
      alarm_(*emergency, waited);
      return;
    }
  }
}

}  // namespace spinseek
