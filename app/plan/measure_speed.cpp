#include "app/plan/measure_speed.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/clock.h"

namespace spinseek {
namespace {

// The sample has twice the trials that the model expects to need, within these.
constexpr Range kTrialsPerSecond{75000, 4e6};
constexpr double kLaunchesPerJob = 4;
// In a narrow band the CPU pays for its pairs about once a job, so only a job as long as a task's
// shows its speed.
constexpr double kNarrowCpuSeconds = 0.2;

double seconds_for(Backend& backend, Job job) {
  const auto start = std::chrono::steady_clock::now();
  backend.submit(std::move(job));
  backend.wait();
  backend.take();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Grows a job until it can be timed, and gives its time over the model's.
// `make` sets the job and returns the model's time.
template <class Make>
double slowness(Backend& backend, u32 largest, double enough_seconds, Make make) {
  Job job;
  make(1, job);
  seconds_for(backend, job);  // the first may compile kernels or touch new memory
  for (u32 size = std::min(2U, largest);;) {
    const double expected = make(size, job);
    const u64 memory = backend.memory_used();
    double seconds = seconds_for(backend, job);
    // A larger job may touch new memory too.
    if (seconds >= enough_seconds && backend.memory_used() > memory) {
      seconds = seconds_for(backend, job);
    }
    if (seconds >= enough_seconds || size == largest) return seconds / expected;
    const double growth = std::clamp(1.3 * enough_seconds / seconds, 2.0, 16.0);
    size = static_cast<u32>(std::min<double>(size * growth, largest));
  }
}

double screen_slowness(Backend& backend, const Plan& plan, const Workload& workload,
                       const DeviceSpeed& speed, double seconds) {
  const Band& band = workload.bands.front();
  const double cells = band.end_cell - band.first_cell;
  return slowness(backend, static_cast<u32>(band.trials()), seconds, [&](u32 trials, Job& job) {
    ScreenJob screen;
    screen.batch.f1_count = std::min(trials, band.f1_count);
    screen.batch.templates = trials / screen.batch.f1_count;
    screen.first_cell = band.first_cell;
    screen.end_cell = band.end_cell;
    // No bucket is bright, and hardly a cell is listed.
    screen.floor = workload.cascade ? workload.cascade->bright - 1 : SS_HIGHEST_LEVEL;
    screen.thresholds.assign(workload.buckets(), screen.floor);
    screen.peak_limit = 16 * SS_LEVELS_PER_SIGMA;
    screen.launch_trials = trials / kLaunchesPerJob;
    screen.entries_per_trial = speed.rough_entry_factor * plan.cascade().entry_share * cells;
    const auto all = static_cast<double>(screen.batch.trials());
    const double expected = plan.screen_seconds(speed, screen.batch.templates, all, all * cells);
    job = std::move(screen);
    return expected;
  });
}

}  // namespace

DeviceSpeed model_for(const Backend& backend) {
  DeviceSpeed speed = backend.runs_unattended() ? kH100 : kCpuCore;
  speed.most_log2_cells = std::min(speed.most_log2_cells, backend.most_log2_cells());
  return speed;
}

DeviceSpeed measure_speed(Backend& backend, const Plan& plan, double seconds) {
  DeviceSpeed speed = model_for(backend);
  speed.name = "this";
  const double modelled = 2 * plan.layout().totals.trials / plan.screen_seconds(speed);
  const Workload workload = plan.sample(static_cast<u32>(
      std::clamp(modelled, kTrialsPerSecond.low, kTrialsPerSecond.high) * seconds));
  const Pairing pairing(workload);
  backend.load(workload, pairing);

  if (!backend.runs_unattended() && pairing.pairs() > workload.cells()) {
    seconds = std::max(seconds, kNarrowCpuSeconds);
  }
  const double screening = screen_slowness(backend, plan, workload, speed, seconds);
  for (double* part : {&speed.cell, &speed.pair, &speed.spread_pair, &speed.template_pair,
                       &speed.fine_cell, &speed.stage_photon, &speed.run_pair, &speed.per_template,
                       &speed.narrow_pair, &speed.lone_stage_photon})
    *part *= screening;
  speed.rescored_pair *= screening;
  return speed;
}

DeviceSpeed SpeedGauge::speed_of(Backend& backend, const Plan& plan, double seconds) {
  const TaskShape shape = plan.layout().shape;
  if (timed_.empty() || seconds_left_ > 0) {
    const Seconds start = system_clock().now();
    timed_.emplace_back(shape, measure_speed(backend, plan, seconds));
    seconds_left_ -= system_clock().now() - start;
    return timed_.back().second;
  }
  const auto unlikeness = [&](const auto& timed) {
    return std::hypot(static_cast<double>(timed.first.log2_cells) - shape.log2_cells,
                      std::log2(timed.first.pairs / shape.pairs));
  };
  return std::ranges::min(timed_, {}, unlikeness).second;
}

DeviceSpeed SpeedGauge::guess(const Backend& backend) const {
  return timed_.empty() ? model_for(backend) : timed_.back().second;
}

}  // namespace spinseek
