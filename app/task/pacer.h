// Keeps a device full while the host sleeps: how large jobs should be, and when to look at them.
//
// The device runs its jobs in order, so a job starts when it has been submitted and the one before
// it has ended. Waking late costs nothing while other work is queued behind the oldest job, and
// the pacer looks seldom then; with nothing behind, it closes in on the expected end.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>

#include "app/screen/scheduler.h"
#include "app/task/job_timer.h"
#include "app/task/pacing.h"
#include "base/clock.h"

namespace spinseek {

class Pacer {
 public:
  // `unattended`: jobs run by themselves once submitted, as on a GPU.
  Pacer(Clock& clock, const PacingOptions& options, bool unattended);

  double job_size(JobKind kind) const;
  double launch_size(JobKind kind) const;
  unsigned queue_depth() const { return unattended_ && !rests() ? 2 : 1; }

  // Notes a job whose submission began at that time and has just returned.
  void submitted(JobKind kind, double work, Seconds began);
  bool idle() const { return queue_.empty(); }

  // What the oldest job should take, or 0 if none of its kind has been timed.
  Seconds expected() const;
  // Returns when the oldest job is done. `wait` is the driver's own way of waiting.
  void await(const std::function<bool()>& done, const std::function<void()>& wait);

  // How long the device should now stand idle to keep to its duty.
  Seconds rest_owed() const { return rest_owed_; }
  void rest(Seconds duration);

  // How jobs of a kind have been waited for since the last call, or "" if there were none.
  std::string take_report(JobKind kind);
  // True when the transforms' pace has first settled, and when it has since changed for good.
  bool has_news() const;

 private:
  struct Queued {
    JobKind kind;
    double work;
    Seconds earliest_start;
    Seconds latest_start;
  };

  // What waiting for one job showed.
  struct Wait {
    Seconds last_busy = 0;
    Seconds longest_sleep = 0;
    unsigned looks = 0;
    bool overslept = false;
  };

  struct Tally {
    unsigned jobs = 0;
    unsigned looks = 0;
    Seconds running = 0;
    Seconds longest_sleeps = 0;
  };

  bool rests() const { return unattended_ && options_.duty_percent < 100; }
  int sleep_setting(JobKind kind) const;
  Seconds job_duration(JobKind kind) const;
  double work_for(JobKind kind, Seconds duration) const;
  const JobTimer& timer(JobKind kind) const { return timers_.at(static_cast<std::size_t>(kind)); }

  Wait poll(const std::function<bool()>& done);
  Seconds time_to_wake(Seconds now) const;
  Seconds next_step(Seconds now) const;
  void finish(const Wait& waited);

  Clock& clock_;
  PacingOptions options_;
  bool unattended_;
  std::deque<Queued> queue_;
  std::array<JobTimer, kJobKinds> timers_;
  std::array<Tally, kJobKinds> tallies_;
  double reported_pace_ = 0;  // seconds a trial
  Seconds rest_owed_ = 0;
};

}  // namespace spinseek
