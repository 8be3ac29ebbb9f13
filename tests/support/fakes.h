// A clock, a GPU and a host that exist only in simulated time.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

#include "app/task/task_control.h"
#include "base/clock.h"
#include "kernels/backend/backend.h"

namespace spinseek::testing {

// Also adds up the CPU time of the host, at costs a little worse than a real one's.
class FakeClock final : public Clock {
 public:
  Seconds now() const override {
    const std::lock_guard lock(mutex_);
    return now_;
  }
  void sleep(Seconds duration) override {
    sleeps.push_back(duration);
    pass(duration + 60e-6);
    work(30e-6);
  }
  void work(Seconds duration) {
    cpu += duration;
    pass(duration);
  }
  void pass(Seconds duration) {
    const std::lock_guard lock(mutex_);
    now_ += duration;
  }

  Seconds cpu = 0;
  std::vector<Seconds> sleeps;

 private:
  mutable std::mutex mutex_;  // the watchdog's thread reads the time
  Seconds now_ = 0;
};

// A trial takes pace(time) seconds, and a rescored cell a tenth of that.
class FakeGpu final : public Backend {
 public:
  FakeGpu(FakeClock& clock, Seconds seconds_per_trial)
      : pace([seconds_per_trial](Seconds) { return seconds_per_trial; }), clock_(clock) {}

  std::string description() const override { return "the fake GPU"; }
  bool runs_unattended() const override { return true; }
  void load(const Workload& /*workload*/, const Pairing& /*pairing*/) override {}
  u64 memory_used() const override { return 0; }

  void submit(Job job) override {
    clock_.work(100e-6);
    const Seconds start = std::max(clock_.now(), free_at_);
    const Seconds trial = pace(start) * (1 + jitter * std::normal_distribution<>()(random_));
    const auto* screen = std::get_if<ScreenJob>(&job);
    const double trials = screen != nullptr
                              ? static_cast<double>(screen->batch.trials())
                              : 0.1 * static_cast<double>(std::get<RescoreJob>(job).cells.size());
    if (screen != nullptr) {
      longest_launch = std::max(longest_launch, trial * std::min(trials, screen->launch_trials));
    }
    const Seconds duration = 30e-6 + trial * trials + std::exchange(one_off, 0);
    longest_job = std::max(longest_job, duration);
    busy += duration;
    free_at_ = start + duration;
    queue_.push_back({free_at_, screen != nullptr});
  }

  bool done() override {
    clock_.work(3e-6);
    return clock_.now() >= queue_.front().end;
  }
  void wait() override {
    ++driver_waits;
    clock_.work(std::max(0.0, queue_.front().end - clock_.now()) + 1e-9);
  }
  JobResult take() override {
    const Running job = queue_.front();
    queue_.pop_front();
    taken_too_soon = taken_too_soon || clock_.now() < job.end;
    return job.is_screen ? JobResult(ScreenResult{}) : JobResult(RescoreResult{});
  }

  std::function<Seconds(Seconds)> pace;
  double jitter = 0.002;
  Seconds one_off = 0;  // added to the next job, like the compiling of a kernel

  Seconds busy = 0;
  Seconds longest_job = 0;
  Seconds longest_launch = 0;
  int driver_waits = 0;
  bool taken_too_soon = false;

 private:
  struct Running {
    Seconds end;
    bool is_screen;
  };

  FakeClock& clock_;
  std::mt19937 random_{1};
  std::deque<Running> queue_;
  Seconds free_at_ = 0;
};

class FakeControl : public TaskControl {
 public:
  Request request() override { return wish(); }
  void progress(double fraction_done) override { fractions.push_back(fraction_done); }
  bool checkpoint_due() override { return wants_checkpoints; }
  void checkpoint_tried(bool written) override { ++(written ? checkpoints : failed_checkpoints); }
  void abandon(Emergency /*emergency*/, const std::string& /*reason*/) override {}

  std::function<Request()> wish = [] { return Request::run; };
  bool wants_checkpoints = false;

  std::vector<double> fractions;
  int checkpoints = 0;
  int failed_checkpoints = 0;
};

}  // namespace spinseek::testing
