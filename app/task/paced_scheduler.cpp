#include "app/task/paced_scheduler.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/platform.h"

namespace spinseek {
namespace {

// How often an idle task asks what the host wants.
constexpr Seconds kNap = 0.1;
// A shorter rest is put off, since each one empties the device's queue.
constexpr Seconds kShortestRest = 0.002;
constexpr unsigned kMostRestarts = 3;

std::string stop_message(bool saved) {
  return saved ? "stopped; the progress is saved, and the same command resumes from it" : "stopped";
}

}  // namespace

PacedScheduler::PacedScheduler(const Backend& backend, TaskControl& control,
                               const TaskOptions& options, TaskStore& store,
                               const Checkpoint& progress, Clock& clock)
    : control_(control),
      options_(options),
      store_(store),
      progress_(progress),
      clock_(clock),
      device_(backend.description()),
      // A CPU task of idle priority may be starved for any length of time.
      can_hang_(backend.runs_unattended() && options.hang_timeout > 0),
      pacer_(clock, options.pacing, backend.runs_unattended()),
      watchdog_(clock, control,
                [this](Emergency emergency, Seconds waited) { on_alarm(emergency, waited); }) {
  expect(0);
  if (backend.runs_unattended() && options.gpu_max_celsius < kNoTemperatureLimit) {
    thermostat_.emplace(clock, open_thermometer(device_), options.gpu_max_celsius);
  }
}

void PacedScheduler::submit(Backend& backend, Job job, JobKind kind, double work) {
  if (!at_first_job_) at_first_job_ = usage_so_far();
  if (pacer_.rest_owed() >= kShortestRest) rest(backend);
  const Seconds began = clock_.now();
  backend.submit(std::move(job));
  pacer_.submitted(kind, work, began);
}

JobResult PacedScheduler::collect(Backend& backend) {
  if (taken_early_.empty()) taken_early_.push_back(take_oldest(backend));
  JobResult result = std::move(taken_early_.front());
  taken_early_.pop_front();
  return result;
}

JobResult PacedScheduler::take_oldest(Backend& backend) {
  expect(pacer_.expected());
  const auto done = [&] {
    throw_if_abandoned();
    return backend.done();
  };
  pacer_.await(done, [&] { backend.wait(); });
  throw_if_abandoned();
  JobResult result = backend.take();
  expect(0);
  return result;
}

// The device rests only when its queue is empty, so whatever is in it is finished first.
void PacedScheduler::rest(Backend& backend) {
  while (!pacer_.idle()) taken_early_.push_back(take_oldest(backend));
  watchdog_.allow(std::nullopt);
  while (pacer_.rest_owed() > 0 && control_.request() == Request::run) {
    pacer_.rest(std::min(pacer_.rest_owed(), kNap));
  }
  expect(0);
}

void PacedScheduler::reached(double fraction_done) {
  watchdog_.allow(std::nullopt);  // neither a slow disk nor a pause is the device's fault
  store_.note(progress_);
  fraction_done_ = std::clamp(fraction_done, fraction_done_, 1.0);
  control_.progress(fraction_done_);
  if (pacer_.has_news()) log_pacing(JobKind::transform);
  obey_control();
  if (store_.keeps() && control_.checkpoint_due()) save();
  expect(0);
}

void PacedScheduler::leave_device() {
  can_hang_ = false;
  watchdog_.allow(std::nullopt);
  control_.left_device();
}

// BOINC throttles a task by pausing it every other second, so a pause writes no checkpoint.
void PacedScheduler::obey_control() {
  const auto must_wait = [this](Request wish) {
    return wish == Request::pause ||
           (wish == Request::run && thermostat_ && thermostat_->too_hot());
  };
  Request request = control_.request();
  for (; must_wait(request); request = control_.request()) clock_.sleep(kNap);
  if (request == Request::stop) throw Stopped("{}", stop_message(save()));
}

// The host hears only of new progress, since BOINC gives up on a task by counting its temporary
// exits since the last checkpoint.
bool PacedScheduler::save() {
  const Saving saving = store_.save();
  if (saving != Saving::unchanged) control_.checkpoint_tried(saving == Saving::written);
  return saving != Saving::failed;
}

TaskUsage PacedScheduler::usage_so_far() const {
  return {clock_.now(), platform::process_cpu_seconds()};
}

TaskUsage PacedScheduler::finish() {
  const TaskUsage end = usage_so_far();
  const TaskUsage start = at_first_job_.value_or(end);
  control_.progress(1);
  log_pacing(JobKind::transform);
  log_pacing(JobKind::rescore);
  return {end.wall - start.wall, end.cpu - start.cpu};
}

void PacedScheduler::log_pacing(JobKind kind) {
  const std::string report = pacer_.take_report(kind);
  if (options_.log_pacing && !report.empty()) log::line(report);
}

void PacedScheduler::expect(Seconds duration) {
  if (!can_hang_) return;
  const Seconds timeout = options_.hang_timeout;
  watchdog_.allow(duration > 0 ? std::max(timeout, 50 * duration) : 10 * timeout);
}

// This runs on the watchdog's thread, while the task's own is stuck.
void PacedScheduler::on_alarm(Emergency emergency, Seconds waited) {
  if (emergency == Emergency::slow_to_stop) {
    abandon(emergency, stop_message(store_.save() != Saving::failed));
  } else {
    on_fault(fmt::format("hung: it has not answered for {:.0f} s", waited));
  }
}

void PacedScheduler::lose_device(const DeviceLost& error) {
  watchdog_.allow(std::nullopt);
  on_fault(fmt::format("lost its context ({})", error.what()));
  std::rethrow_exception(failure_);
}

void PacedScheduler::on_fault(const std::string& what) {
  save();
  std::string reason = fmt::format("{} {}", device_, what);
  const std::optional<unsigned> faults = store_.count_fault();
  if (faults && *faults <= kMostRestarts) {
    abandon(Emergency::hang, reason);
    return;
  }
  if (faults) {
    reason += fmt::format(
        "; it has failed {} times with no progress between, so check its driver, cooling and "
        "clocks",
        *faults);
  }
  store_.forget_faults();
  abandon(Emergency::hopeless_hang, reason);
}

void PacedScheduler::abandon(Emergency emergency, const std::string& reason) {
  const std::lock_guard lock(abandoning_);
  if (abandoned_) return;
  control_.abandon(emergency, reason);
  failure_ = emergency == Emergency::slow_to_stop
                 ? std::make_exception_ptr(Stopped("{}", reason))
                 : std::make_exception_ptr(MachineError("{}", reason));
  abandoned_ = true;
}

void PacedScheduler::throw_if_abandoned() const {
  if (abandoned_) std::rethrow_exception(failure_);
}

}  // namespace spinseek
