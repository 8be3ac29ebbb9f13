#include "app/bench/probe.h"

#include <algorithm>

#include "app/plan/request.h"
#include "app/run/local_run.h"
#include "app/unit/result.h"
#include "base/checks.h"
#include "base/platform.h"

namespace spinseek {
namespace {

// A measurement ends once it has taken this part of its time, since a task cannot be cut short.
constexpr double kLongEnough = 0.75;

WorkUnit unit_to_time(const ProbeRequest& request) {
  return request.unit ? read_work_unit(*request.unit) : default_search_unit();
}

// Keeps at least one trial, and drops the follow-up, which a task does only once.
WorkUnit first_trials(WorkUnit unit, u64 most) {
  unit.workload = unit.workload.shortened(most);
  unit.followed = 0;
  return unit;
}

class Probe {
 public:
  // Opens the device, warms it up, and cuts the unit down until it fits a measurement.
  Probe(const ProbeRequest& request, const WorkUnit& whole, Observer& observer)
      : local_(request.run, observer), unit_(first_trials(whole, 1)) {
    local_.options().log_pacing = false;
    const auto all = static_cast<double>(whole.workload.trials());
    run({});  // which may compile kernels
    Sample sample = run({});
    while (sample.usage.wall < request.seconds / 16 && sample.trials < all) {
      unit_ = first_trials(whole, static_cast<u64>(8 * sample.trials));
      sample = run({});
    }
    unit_ = first_trials(
        whole, static_cast<u64>(std::min(all, request.seconds * sample.trials_per_second())));
  }

  // One task, without its start-up.
  Sample run(const PacingOptions& pacing) {
    local_.options().pacing = pacing;
    return {static_cast<double>(unit_.workload.trials()), local_.run(unit_).usage};
  }

  const Backend& backend() { return local_.backend(); }

 private:
  LocalRun local_;
  WorkUnit unit_;
};

}  // namespace

WorkUnit default_search_unit(const ReferenceShape& shape) {
  const SearchRequest defaults;
  return planned_reference_unit(shape, kPlainDepth.oversample, kPlainDepth.band_fraction,
                                defaults.followed);
}

void ProbeRequest::check() const {
  check_between("seconds", seconds, 0.05, 3600);
  run.check();
}

void Sample::operator+=(const Sample& other) {
  trials += other.trials;
  usage.wall += other.usage.wall;
  usage.cpu += other.usage.cpu;
}

// The ways take turns, so that a card that warms up or a load that passes affects them alike.
std::vector<WayOfWaiting> compare_waiting(const ProbeRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  Probe probe(request, unit_to_time(request), observer);
  if (!probe.backend().runs_unattended()) {
    throw InputError("`waiting`: only a GPU is waited for, and this is {}",
                     probe.backend().description());
  }
  std::vector<WayOfWaiting> ways{{{0, 0}, {}},
                                 {{}, {}},
                                 {{-20, kDefaultSleepMicroseconds}, {}},
                                 {{1000, 1000}, {}},
                                 {{10000, 2000}, {}}};
  while (ways.front().sample.usage.wall < kLongEnough * request.seconds) {
    for (WayOfWaiting& way : ways) way.sample += probe.run(way.pacing);
  }
  return ways;
}

void join_crowd(const ProbeRequest& request, const std::function<bool(const std::string&)>& ready,
                const std::function<void(const Crowd&)>& timed, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  Probe probe(request, unit_to_time(request), observer);
  const Backend& backend = probe.backend();
  if (!ready(backend.description())) return;
  const PacingOptions pacing = request.run.task_options().pacing;
  try {
    // The speed counts the gaps between tasks, because the other tasks make use of them.
    const Seconds start = system_clock().now();
    Sample total;
    while (total.usage.wall < kLongEnough * request.seconds) total += probe.run(pacing);
    timed({1, total.trials / (system_clock().now() - start), total.cpu_fraction(),
           backend.memory_used(), platform::peak_resident_bytes(), backend.description(),
           backend.runs_unattended()});
    for (;;) probe.run(pacing);
  } catch (const Stopped&) {
    return;
  }
}

}  // namespace spinseek
