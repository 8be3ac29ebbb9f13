#include "app/task/pacer.h"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <utility>
#include "app/screen/cost_model.h"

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

// The desktop should get its turns often.
constexpr Seconds kThrottledJob = 0.08;
// Long enough to keep many threads busy, and short enough to pause at once.
constexpr Seconds kCpuJob = 0.25;
// A fifth of the 50 ms that no launch may pass, which leaves room for a card that slows.
constexpr Seconds kLaunch = 0.01;
constexpr double kFirstGpuJob = 4;
constexpr double kSmallestLaunch = 1.0 / 64;

constexpr Seconds kShortestSleep = 50e-6;
constexpr Seconds kLongestSleep = 0.25;
constexpr unsigned kJobsToSettle = 64;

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

Pacer::Pacer(Clock& clock, const PacingOptions& options, bool unattended)
    : clock_(clock), options_(options), unattended_(unattended) {}

int Pacer::sleep_setting(JobKind kind) const {
  if (!unattended_) return 0;
  return kind == JobKind::transform ? options_.sleep_fft_microseconds
                                    : options_.sleep_kernel_microseconds;
}

// A job shorter than a fixed sleep would leave the device idle, and could never be timed.
Seconds Pacer::job_duration(JobKind kind) const {
  if (!unattended_) return kCpuJob;
  return std::max({rests() ? kThrottledJob : kGpuJobSeconds, 2e-6 * sleep_setting(kind),
                   2e-6 * options_.sleep_kernel_microseconds});
}

double Pacer::work_for(JobKind kind, Seconds duration) const {
  if (timer(kind).timed()) return timer(kind).work_for(duration);
  return unattended_ ? kFirstGpuJob * std::min(1.0, duration / kThrottledJob) : 1;
}

double Pacer::job_size(JobKind kind) const {
  return std::max(1.0, work_for(kind, job_duration(kind)));
}

double Pacer::launch_size(JobKind kind) const {
  return std::max(kSmallestLaunch, work_for(kind, kLaunch));
}

void Pacer::submitted(JobKind kind, double work, Seconds began) {
  queue_.push_back({kind, work, began, clock_.now()});
}

Seconds Pacer::expected() const { return timer(queue_.front().kind).expected(queue_.front().work); }

void Pacer::await(const std::function<bool()>& done, const std::function<void()>& wait) {
  Queued& job = queue_.front();
  if (sleep_setting(job.kind) != 0) {
    finish(poll(done));
    return;
  }
  if (!unattended_) job.earliest_start = job.latest_start = clock_.now();
  Wait waited{.last_busy = job.earliest_start, .looks = 1};
  if (!unattended_ || !done()) {
    wait();
    waited.last_busy = clock_.now();
  }
  finish(waited);
}

Pacer::Wait Pacer::poll(const std::function<bool()>& done) {
  const int setting = sleep_setting(queue_.front().kind);
  Wait waited{.last_busy = queue_.front().earliest_start};
  for (;;) {
    const Seconds now = clock_.now();
    ++waited.looks;
    if (done()) return waited;
    waited.last_busy = now;

    Seconds sleep = 1e-6 * setting;
    if (setting < 0) {
      const Seconds to_wake = time_to_wake(now);
      waited.overslept = to_wake > kShortestSleep;  // if the next look finds it done
      sleep = std::min(waited.overslept ? to_wake : next_step(now), kLongestSleep);
    }
    waited.longest_sleep = std::max(waited.longest_sleep, sleep);
    clock_.sleep(sleep);
  }
}

Seconds Pacer::time_to_wake(Seconds now) const {
  const Queued& job = queue_.front();
  const Seconds early = -1e-6 * sleep_setting(job.kind);
  return job.latest_start + timer(job.kind).surely(job.work) - early - now;
}

// Halves the distance to the expected end, and backs off again after it, but never risks being
// later than the queue can hide or than a small part of the job.
Seconds Pacer::next_step(Seconds now) const {
  const Queued& job = queue_.front();
  const Seconds elapsed = now - job.latest_start;
  Seconds queued_behind = 0;
  for (auto next = queue_.begin() + 1; next != queue_.end(); ++next) {
    const Seconds by_likeness =
        next->kind == job.kind ? elapsed * std::min(1.0, next->work / job.work) : 0;
    queued_behind += std::max(timer(next->kind).surely(next->work), by_likeness);
  }
  const Seconds affordable = std::max(queued_behind / 4, elapsed / 24);
  const Seconds closing = std::max(std::abs(expected() - elapsed) / 2, elapsed / 100);
  return std::max(kShortestSleep, std::min(closing, affordable));
}

void Pacer::finish(const Wait& waited) {
  const Queued job = queue_.front();
  queue_.pop_front();
  const Seconds now = clock_.now();
  if (!queue_.empty()) {
    Queued& next = queue_.front();
    next.earliest_start = std::max(next.earliest_start, waited.last_busy);
    next.latest_start = std::max(next.latest_start, now);
  }

  const auto index = static_cast<std::size_t>(job.kind);
  JobTimer& its_timer = timers_.at(index);
  const TimeBounds took{std::max(0.0, waited.last_busy - job.latest_start),
                        now - job.earliest_start};
  its_timer.record(job.work, took, waited.overslept);

  const Seconds running = std::max(its_timer.expected(job.work), took.least);
  if (rests()) rest_owed_ += running * (100.0 / options_.duty_percent - 1);
  Tally& tally = tallies_.at(index);
  ++tally.jobs;
  tally.looks += waited.looks;
  if (took.least > 0) tally.running += running;  // else it ran unseen, behind another
  tally.longest_sleeps += waited.longest_sleep;
}

void Pacer::rest(Seconds duration) {
  clock_.sleep(duration);
  rest_owed_ = std::max(0.0, rest_owed_ - duration);
}

bool Pacer::has_news() const {
  const Tally& tally = tallies_.front();
  if (!unattended_ || tally.jobs < kJobsToSettle) return false;
  if (reported_pace_ == 0) return true;
  return std::abs(std::log(timers_.front().expected(1) / reported_pace_)) > std::log(1.4);
}

std::string Pacer::take_report(JobKind kind) {
  const Tally tally = std::exchange(tallies_.at(static_cast<std::size_t>(kind)), {});
  if (!unattended_ || tally.jobs == 0) return "";
  if (kind == JobKind::transform) reported_pace_ = timer(kind).expected(1);

  constexpr std::array<const char*, kJobKinds> kNames{"transforms", "rescoring"};
  const int setting = sleep_setting(kind);
  const double per_job = 1.0 / tally.jobs;
  std::string manner = "the driver waits";
  if (setting != 0) {
    manner = fmt::format("{} {:.0f} us, {:.1f} looks a job",
                         setting < 0 ? "the sleep settled on" : "a fixed sleep of",
                         setting < 0 ? 1e6 * tally.longest_sleeps * per_job : setting,
                         tally.looks * per_job);
  }
  return fmt::format("{} (`sleep_time_{}` {}): {} jobs of {:.1f} ms, {}",
                     kNames.at(static_cast<std::size_t>(kind)),
                     kind == JobKind::transform ? "fft" : "kern", setting, tally.jobs,
                     1e3 * tally.running * per_job, manner);
}

}  // namespace spinseek
