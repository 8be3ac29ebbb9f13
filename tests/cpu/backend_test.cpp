#include <doctest/doctest.h>

#include <algorithm>

#include "kernels/cpu/cpu_backend.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

struct Loaded {
  explicit Loaded(Workload source, unsigned threads = 2)
      : workload(std::move(source)),
        pairing(workload.photons, workload.window),
        backend(open_cpu_backend(threads)) {
    backend->load(workload, pairing);
  }

  Workload workload;
  Pairing pairing;
  std::unique_ptr<Backend> backend;
};

TEST_CASE("jobs run only in wait, and in order") {
  const Loaded loaded(make_workload({}));
  Backend& backend = *loaded.backend;
  CHECK_FALSE(backend.runs_unattended());
  backend.submit(whole_band(loaded.workload));
  backend.submit(RescoreJob{0, {{0, 0, 5}}});
  CHECK_FALSE(backend.done());
  backend.wait();
  backend.wait();
  CHECK(backend.done());
  CHECK(std::holds_alternative<ScreenResult>(backend.take()));
  CHECK_FALSE(backend.done());
  CHECK_THROWS(backend.take());
  backend.wait();
  CHECK(std::holds_alternative<RescoreResult>(backend.take()));
}

TEST_CASE("loading a workload drops the jobs and tables of the last") {
  const Loaded first(make_workload({.seed = 1}));
  const Loaded second(make_workload({.photons = 77, .seed = 2}));
  run(*first.backend, whole_band(first.workload));
  first.backend->submit(RescoreJob{});
  first.backend->load(second.workload, second.pairing);
  const ScreenJob job = whole_band(second.workload);
  CHECK(run(*first.backend, job).thresholds == run(*second.backend, job).thresholds);
}

TEST_CASE("one buffer serves batches of any shape, and bands keep apart") {
  Workload workload = make_workload({.log2_cells = 16, .photons = 2000, .f1_count = 16});
  workload.bands.push_back(workload.bands[0]);
  workload.bands[1].centre += 12345678901;
  const Loaded reused(workload);
  ScreenJob job = whole_band(workload);
  for (const u32 f1_count : {1, 16, 3, 8, 1}) {
    job.batch = {f1_count % 2, 0, 1, 0, f1_count};
    CHECK(run(*reused.backend, job).thresholds == run(*Loaded(workload).backend, job).thresholds);
  }
}

TEST_CASE("a peak outside the range is reported") {
  const Loaded loaded(make_workload({.log2_cells = 14, .photons = 500, .pulsed = 1}));
  ScreenJob job = whole_band(loaded.workload);
  job.end_cell = 100;
  const ScreenResult result = run(*loaded.backend, job);
  const Score pulsar = run(*loaded.backend, RescoreJob{0, {{0, 0, 8192 + 77}}}).scores[0];
  CHECK(std::abs(result.peak - loaded.pairing.level(pulsar.binned)) <= 3);
  CHECK(result.peak > 4 * *std::max_element(result.thresholds.begin(), result.thresholds.end()));
  CHECK(result.thresholds.back() == SS_LOWEST_LEVEL);
}

TEST_CASE("a flat spectrum overflows, and still raises every threshold") {
  for (const u32 weight : {0U, SS_MAX_WEIGHT}) {
    Workload workload = make_workload({.log2_cells = 18, .photons = 20});
    std::fill(workload.photons.begin(), workload.photons.end(), Photon{0, 0, 0, 0, weight});
    const Loaded loaded(workload);
    ScreenJob job = whole_band(workload);
    const ScreenResult result = run(*loaded.backend, job);
    CHECK(result.overflowed);
    CHECK(result.survivors.size() <= kMaxSurvivors);
    const double level = loaded.pairing.largest_sigma() * SS_LEVELS_PER_SIGMA;
    const auto [low, high] =
        std::minmax_element(result.thresholds.begin(), result.thresholds.end());
    CHECK(*low >= level - 8);
    CHECK(*high <= level);

    job.end_cell = kMaxSurvivors;
    const ScreenResult full = run(*loaded.backend, job);
    CHECK_FALSE(full.overflowed);
    CHECK(full.survivors.size() == kMaxSurvivors);
  }
}

}  // namespace
}  // namespace spinseek::testing
