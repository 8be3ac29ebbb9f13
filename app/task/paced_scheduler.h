// The Scheduler of a real task: it joins the science to the pacer, the watchdog, the host and the
// disk.
#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <string>

#include "app/screen/scheduler.h"
#include "app/task/pacer.h"
#include "app/task/task.h"
#include "app/task/task_store.h"
#include "app/task/watchdog.h"
#include "base/error.h"

namespace spinseek {

class PacedScheduler final : public Scheduler {
 public:
  // The computation keeps `progress` up to date.
  PacedScheduler(const Backend& backend, TaskControl& control, const TaskOptions& options,
                 TaskStore& store, const Checkpoint& progress, Clock& clock);

  void submit(Backend& backend, Job job, JobKind kind, double work) override;
  JobResult collect(Backend& backend) override;
  double job_size(JobKind kind) const override { return pacer_.job_size(kind); }
  double launch_size(JobKind kind) const override { return pacer_.launch_size(kind); }
  unsigned queue_depth() const override { return pacer_.queue_depth(); }
  void reached(double fraction_done) override;
  void leave_device() override;

  // Whether the disk now holds the progress.
  bool save();
  // Treats a reset as it would a hang, and throws if the host has not ended the process.
  [[noreturn]] void lose_device(const DeviceLost& error);
  // Call this when the computation has its result.
  TaskUsage finish();

 private:
  JobResult take_oldest(Backend& backend);
  void rest(Backend& backend);
  void obey_control();
  void log_pacing(JobKind kind);
  TaskUsage usage_so_far() const;

  // Tells the watchdog how long the next call should take, or 0 if that is not known.
  void expect(Seconds duration);
  void on_alarm(Emergency emergency, Seconds waited);
  // Saves, and asks for a new process, unless the last ones got no further.
  void on_fault(const std::string& what);
  void abandon(Emergency emergency, const std::string& reason);
  void throw_if_abandoned() const;

  TaskControl& control_;
  TaskOptions options_;
  TaskStore& store_;
  const Checkpoint& progress_;
  Clock& clock_;
  std::string device_;
  bool can_hang_;
  Pacer pacer_;
  std::optional<Thermostat> thermostat_;
  std::deque<JobResult> taken_early_;
  std::optional<TaskUsage> at_first_job_;
  double fraction_done_ = 0;
  // A driver may report its reset just as the watchdog gives up.
  std::mutex abandoning_;
  std::exception_ptr failure_;  // set before `abandoned_`
  std::atomic<bool> abandoned_ = false;
  Watchdog watchdog_;  // last, so that its thread ends first
};

}  // namespace spinseek
