// Learns how long one kind of job takes, from a host that sees the device only now and then.
#pragma once

#include "base/clock.h"

namespace spinseek {

// All that a sleeping host knows of how long a job ran.
struct TimeBounds {
  Seconds least = 0;
  Seconds most = 0;
};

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

}  // namespace spinseek
