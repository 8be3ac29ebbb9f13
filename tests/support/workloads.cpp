#include "tests/support/workloads.h"

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>

#include "kernels/backend/units.h"

namespace spinseek::testing {
namespace {

constexpr double kWindow = 65536;

u32 draw_weight(Weights weights, u32 index, std::mt19937_64& random) {
  if (weights == Weights::uniform) return random() % (SS_MAX_WEIGHT + 1);
  if (weights == Weights::equal) return SS_MAX_WEIGHT;
  if (weights == Weights::one_giant && index == 0) return SS_MAX_WEIGHT;
  return 30 + random() % 60;  // a pair of these weighs 0, 1 or 2
}

template <class Result>
Result run_job(Backend& backend, Job job) {
  backend.submit(std::move(job));
  backend.wait();
  return std::get<Result>(backend.take());
}

}  // namespace

Workload make_workload(const Sketch& sketch) {
  std::mt19937_64 random(sketch.seed);
  const auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  const double span = sketch.photons * kWindow / 2 / sketch.partners;

  Workload workload;
  workload.window = to_ticks(kWindow);
  workload.frequency_step = to_frequency(1 / kWindow / sketch.oversampling);
  workload.log2_cells = sketch.log2_cells;
  workload.log2_bucket_cells = sketch.log2_cells - sketch.log2_buckets;
  workload.list_length = 16;
  workload.taps = sketch.taps;
  workload.least_pair_weight = sketch.taps - 1;

  Band band;
  band.centre = to_frequency(sketch.centre_hertz);
  band.end_cell = workload.cells();
  band.f1_step = to_spin_down(-1 / kWindow / span);
  band.f1_count = sketch.f1_count;
  std::vector<Template> templates(sketch.templates);
  for (u32 i = 1; i < sketch.templates; ++i) {
    templates[i] = {
        to_ticks(uniform()), to_orbit_frequency(1e-4), to_turns(uniform()), 9, 8, 7, 0, 0, 0};
    if (i % 2 == 1) continue;
    templates[i].eps1 = 1 << 25;
    templates[i].eps2 = -(1 << 24);
    templates[i].f2 = to_braking(i / (kWindow * span * span));
  }
  band.templates = TemplateRange(std::move(templates));
  workload.bands.push_back(band);

  const double spin = to_hertz(workload.frequency(band, workload.cells() / 2 + 77));
  for (u32 i = 0; i < sketch.photons; ++i) {
    double seconds = (uniform() - 0.5) * span;
    if (uniform() < sketch.pulsed) seconds = (std::round(seconds * spin) + 0.02 * uniform()) / spin;
    if (sketch.tick_seconds > 0) seconds -= std::remainder(seconds, sketch.tick_seconds);
    if (i < 2 * sketch.burst) seconds = i % 2 * 0.123 * kWindow;
    const auto place = static_cast<i32>(random() % (1U << 29));
    workload.photons.push_back(
        {to_ticks(seconds), place, -place, place / 2, draw_weight(sketch.weights, i, random)});
  }
  std::sort(workload.photons.begin(), workload.photons.end(), arrives_earlier);
  check_limits(workload);
  return workload;
}

ScreenJob whole_band(const Workload& workload) {
  const Band& band = workload.bands[0];
  ScreenJob job;
  job.batch = {0, 0, static_cast<u32>(band.templates.size()), 0, band.f1_count};
  job.first_cell = band.first_cell;
  job.end_cell = band.end_cell;
  job.thresholds.assign(workload.buckets(), SS_LOWEST_LEVEL);
  job.floor = SS_LOWEST_LEVEL;
  job.peak_limit = SS_HIGHEST_LEVEL;
  return job;
}

ScreenResult run(Backend& backend, const ScreenJob& job) {
  return run_job<ScreenResult>(backend, job);
}

RescoreResult run(Backend& backend, const RescoreJob& job) {
  return run_job<RescoreResult>(backend, job);
}

void with_each_instruction_set(const std::function<void()>& test) {
  for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
    INFO("instruction set ", std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace spinseek::testing
