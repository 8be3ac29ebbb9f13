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
#include "base/clock.h"

namespace spinseek {

// All that a sleeping host knows of how long a job ran.
struct TimeBounds {
  Seconds least = 0;
  Seconds most = 0;
};

// Learns how long one kind of job takes, from a host that sees the device only now and then.
class JobTimer {
 public:
  // `overslept`: the job was already done when the host first woke.
  void record(double work, TimeBounds took, bool overslept);

  bool timed() const { return seconds_per_work_ > 0; }
  // Both are 0 until a job has been timed.
  Seconds expected(double work) const { return seconds_per_work_ * work; }
  // A time that the job will very likely need in full.
  Seconds surely(double work) const;

  // The work that takes about this long. It errs low, and needs a timed job.
  double work_for(Seconds duration) const;

 private:
  double seconds_per_work_ = 0;
  double measured_work_ = 0;  // the size of the job that the rate last came from
  double largest_work_ = 0;
  double doubt_ = 1;  // the fraction by which the next job may well be quicker
};

inline constexpr int kDefaultSleepMicroseconds = -100;
inline constexpr int kMaxSleepMicroseconds = 1'000'000;  // either way
inline constexpr int kMinDutyPercent = 1;

// The settings of how the host waits for a GPU. None of them changes a result.
struct PacingOptions {
  // Over 0: sleep so long between looks at the GPU. Under 0: sleep until so long before the job is
  // expected to end. 0: leave the waiting to the driver.
  int sleep_fft_microseconds = kDefaultSleepMicroseconds;
  int sleep_kernel_microseconds = kDefaultSleepMicroseconds;
  // The share of the time that the GPU may be busy.
  int duty_percent = 100;
};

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
