// The kernels for tensor cores, where there is no card. One screen of the emulator takes seconds.
#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "kernels/cpu/cpu_backend.h"
#include "kernels/gpu/gpu_backend.h"
#include "tests/emulated/emulated_device.h"
#include "tests/support/testing.h"
#include "tests/support/workloads.h"

using namespace spinseek;
using namespace spinseek::testing;

namespace {

auto key_of(CellAddress address) {
  return std::tuple(address.template_index, address.f1_index, address.cell);
}

// Each survivor's bounds hold its score, and each bucket's best cell by the CPU survives. Returns
// how often the screen had to be repeated for that, though no cell was over the peak limit.
unsigned check_screen(const char* variant, const Sketch& sketch, emulated::Card card,
                      double launch_trials, u32 first_f1 = 0) {
  INFO(std::string(variant), " at 2^", sketch.log2_cells);
  const Workload workload = make_workload(sketch);
  const Pairing pairing(workload);
  DeviceChoice choice;
  choice.variant = variant;
  const auto device = gpu::make_backend(emulated::make_device(card), choice);
  const auto cpu = open_cpu_backend(1);
  device->load(workload, pairing);
  cpu->load(workload, pairing);

  ScreenJob job = whole_band(workload);
  job.precision = Precision::fastest;
  job.batch.first_f1 = first_f1;
  job.batch.f1_count -= first_f1;
  job.floor = (sketch.log2_cells > 24 ? 9 : 6) * SS_LEVELS_PER_SIGMA / 2;
  std::ranges::fill(job.thresholds, job.floor);
  const ScreenResult expected = run(*cpu, job);
  job.peak_limit = std::max(16 * SS_LEVELS_PER_SIGMA, 2 * expected.peak);
  job.launch_trials = launch_trials;
  ScreenResult screened = run(*device, job);
  unsigned repeats = 0;
  for (; screened.peak > job.peak_limit && repeats < 4; ++repeats) {
    job.peak_limit = 2 * screened.peak;
    screened = run(*device, job);
  }
  REQUIRE(!screened.overflowed);
  REQUIRE(screened.peak <= job.peak_limit);
  REQUIRE(expected.survivors.size() > 50);

  std::set<std::tuple<u32, u32, u32>> found;
  RescoreJob exact;
  for (const Survivor& survivor : screened.survivors) {
    REQUIRE(workload.has(0, survivor.address));
    found.insert(key_of(survivor.address));
    exact.cells.push_back(survivor.address);
  }
  const std::vector<Score> scores = run(*cpu, exact).scores;
  double worst = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const auto [address, low, high] = screened.survivors[i];
    worst = std::max(worst,
                     std::abs(2.0 * pairing.level(scores[i].binned) - low - high) / (high - low));
  }
  std::printf("%s: errors reach %.3f of the margin\n", variant, worst);
  CHECK(worst < 0.8);
  CHECK(std::ranges::all_of(expected.survivors, [&](const Survivor& survivor) {
    return survivor.low <
               expected.thresholds[survivor.address.cell >> workload.log2_bucket_cells] ||
           survivor.low <= job.floor || found.contains(key_of(survivor.address));
  }));
  return repeats;
}

}  // namespace

#define NEEDS_F16C() SKIP_UNLESS(__builtin_cpu_supports("avx2"), "the emulator needs F16C")

TEST_CASE("templates of an odd number of rows, with lists of several chunks") {
  NEEDS_F16C();
  const Sketch sketch{.log2_cells = 15,
                      .photons = 1500,
                      .partners = 30,
                      .oversampling = 8,
                      .templates = 2,
                      .f1_count = 7,
                      .log2_buckets = 8};
  CHECK(check_screen("tensor-byte", sketch, {5}, 1e6) == 0);
  CHECK(check_screen("tensor-byte", sketch, {5, /*split_barriers=*/false}, 1e6) == 0);
  CHECK(check_screen("tensor-half", sketch, {132}, 1e6) == 0);
}

TEST_CASE("a template of just a quarter of a tile, with short lists") {
  NEEDS_F16C();
  const Sketch sketch{.log2_cells = 17,
                      .photons = 1500,
                      .partners = 30,
                      .oversampling = 1,
                      .templates = 1,
                      .f1_count = 64,
                      .log2_buckets = 8};
  CHECK(check_screen("tensor-half", sketch, {132}, 1e6) == 0);
}

TEST_CASE("a card that rounds twice gets a wider margin, which holds its errors") {
  NEEDS_F16C();
  const Sketch sketch{
      .log2_cells = 15, .photons = 3000, .partners = 60, .pulsed = 0.3, .log2_buckets = 8};
  const emulated::Card sm_75{5, /*split_barriers=*/false, /*tensor_roundings=*/2};
  CHECK(check_screen("tensor-half", sketch, sm_75, 1e6) == 0);

  const Workload workload = make_workload(sketch);
  const Pairing pairing(workload);
  const auto width_on = [&](emulated::Card card) {
    DeviceChoice choice;
    choice.variant = "tensor-half";
    const auto device = gpu::make_backend(emulated::make_device(card), choice);
    device->load(workload, pairing);
    ScreenJob job = whole_band(workload);
    job.precision = Precision::fastest;
    job.peak_limit = 1000 * SS_LEVELS_PER_SIGMA;  // so that rounding is most of the margin
    const Survivor best = std::ranges::max(run(*device, job).survivors, {}, &Survivor::low);
    return static_cast<double>(best.high - best.low);
  };
  CHECK(width_on(sm_75) / width_on({5}) == doctest::Approx(std::sqrt(2)).epsilon(0.05));
}

TEST_CASE("a template of a full tile and a part, in two launches") {
  NEEDS_F16C();
  const Sketch sketch{.log2_cells = 21,
                      .photons = 2000,
                      .partners = 10,
                      .pulsed = 0.2,
                      .taps = 2,
                      .f1_count = 17,
                      .log2_buckets = 8};
  CHECK(check_screen("tensor-byte", sketch, {7}, 16) == 0);
  CHECK(check_screen("tensor-byte", sketch, {7, /*split_barriers=*/false}, 16) == 0);
  CHECK(check_screen("tensor-half", sketch, {3}, 1e6) == 0);
}

TEST_CASE("a trial of several tiles, from a later spin-down on") {
  NEEDS_F16C();
  const Sketch sketch{
      .log2_cells = 26, .photons = 1500, .partners = 10, .f1_count = 3, .log2_buckets = 12};
  CHECK(check_screen("tensor-byte", sketch, {7}, 1e6, 2) == 0);
}

TEST_CASE("bursts of photons make sums too large for bytes, and the screen says so") {
  NEEDS_F16C();
  const Sketch sketch{.log2_cells = 17,
                      .photons = 3000,
                      .partners = 30,
                      .weights = Weights::equal,
                      .burst = 6,
                      .log2_buckets = 8};
  CHECK(check_screen("tensor-byte", sketch, {4}, 1e6) > 0);
  CHECK(check_screen("tensor-half", sketch, {4}, 1e6) == 0);
}
