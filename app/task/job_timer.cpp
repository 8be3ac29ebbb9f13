#include "app/task/job_timer.h"

#include <algorithm>
#include <cmath>

namespace spinseek {
namespace {

// A shorter job is mostly launch overhead, so it cannot show that the device has slowed.
constexpr Seconds kShortestTelling = 2e-3;
constexpr Seconds kShortestJob = 1e-6;
// Bounds this close together are a measurement.
constexpr double kTightRatio = 1.5;
constexpr double kLeastDoubt = 0.01;
// Three steps lead from a first job of 4 trials to full length on the fastest card.
constexpr double kLargestGrowth = 32;

}  // namespace

void JobTimer::record(double work, TimeBounds took, bool overslept) {
  if (work <= 0) return;
  took.most = std::max(took.most, kShortestJob);
  largest_work_ = std::max(largest_work_, work);

  // The rate moves only when the bounds contradict it. So a wake-up that came late, after a pause
  // or behind another job, does not pass for a slow device.
  const Seconds before = expected(work);
  const bool tight = took.most <= kTightRatio * took.least;
  const Seconds middle = (took.least + took.most) / 2;
  Seconds after = before;
  if (!timed() || before > took.most) {
    after = tight ? middle : took.most;
  } else if (before < took.least && took.least > kShortestTelling) {
    after = tight ? middle : kTightRatio * took.least;
  }
  seconds_per_work_ = after / work;
  if (tight || after != before) measured_work_ = work;

  const double error = std::abs(after - before) / std::max(after, before);
  if (overslept) {
    doubt_ *= 4;
  } else if (tight) {
    doubt_ /= doubt_ > 0.1 ? 3 : 1.25;
  }
  doubt_ = std::clamp(std::max(doubt_, 2 * error), kLeastDoubt, 1.0);
}

// A small job's overhead is in its rate, which therefore says little about a much larger one.
Seconds JobTimer::surely(double work) const {
  return expected(std::min(work, 1.25 * measured_work_)) * (1 - doubt_);
}

double JobTimer::work_for(Seconds duration) const {
  return std::min(duration / seconds_per_work_, kLargestGrowth * largest_work_);
}

}  // namespace spinseek
