// Each case prints the errors that it measured, in units of S.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cpu/screener.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

// Screens with the tightest peak limit that the contract allows, and rescores a sample of the
// survivors, which with a bucket for each cell are all the cells. The error must leave half the
// margin unused, and the margin must stay under `widest_sigma`.
void check_margin(const char* name, const Workload& workload, const Batch& batch,
                  std::optional<cpu::Scheme> scheme, double widest_sigma) {
  const Pairing pairing(workload);
  const auto backend = open_cpu_backend(1);
  backend->load(workload, pairing);
  cpu::ThreadPool pool(1);
  cpu::Screener screener(workload, pairing, pool);
  ScreenJob job = whole_band(workload);
  job.batch = batch;
  const auto screen = [&] { return scheme ? screener.screen(job, *scheme) : screener.screen(job); };
  job.peak_limit = screen().peak;
  ScreenResult result = screen();
  REQUIRE(result.peak <= job.peak_limit);
  REQUIRE(result.survivors.size() >= workload.buckets());

  // The brightest cells, and others from all over.
  std::vector<Survivor>& cells = result.survivors;
  std::sort(cells.begin(), cells.end(), [](auto& a, auto& b) { return a.high > b.high; });
  const std::size_t step = 1 + cells.size() * pairing.pairs() / 150'000'000;
  std::vector<Survivor> sample;
  RescoreJob rescoring;
  for (std::size_t i = 0; i < cells.size(); i += i < 4 ? 1 : step) {
    sample.push_back(cells[i]);
    rescoring.cells.push_back(cells[i].address);
  }
  const std::vector<Score> scores = run(*backend, rescoring).scores;

  double worst = 0;
  double widest = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double margin = (sample[i].high - sample[i].low) / 2.0;
    const double error =
        std::abs(sample[i].low + margin - pairing.sigma(scores[i].binned) * SS_LEVELS_PER_SIGMA);
    // Rounding the bounds outward moves their middle by up to half a level.
    REQUIRE(error <= 0.5 + (margin - 0.5) / 2);
    worst = std::max(worst, error / SS_LEVELS_PER_SIGMA);
    widest = std::max(widest, margin / SS_LEVELS_PER_SIGMA);
  }
  CHECK(widest <= widest_sigma);
  fmt::print("{}: {} pairs, peak {:.1f}, worst error {:.2g} in {} cells, margin {:.2g}\n", name,
             pairing.pairs(), 1.0 * result.peak / SS_LEVELS_PER_SIGMA, worst, sample.size(),
             widest);
}

void check_margin(const char* name, const Sketch& sketch, double widest_sigma,
                  std::optional<cpu::Scheme> scheme = {}) {
  const Workload workload = make_workload(sketch);
  check_margin(name, workload, whole_band(workload).batch, scheme, widest_sigma);
}

// One run of so many groups, whose first step of spin-down is `first_f1`. The error of spreading is
// largest at a run's ends, and a pulsar is at step 0.
void check_spread(const char* name, Sketch sketch, u32 groups, u32 first_f1, double widest_sigma) {
  const u32 steps = groups * cpu::vector_lanes();
  sketch.f1_count = first_f1 + steps;
  const cpu::Scheme scheme{{sketch.log2_cells, 0}, cpu::Filling::spread, groups};
  check_margin(name, make_workload(sketch), {0, 0, 1, first_f1, steps}, scheme, widest_sigma);
}

TEST_CASE("the margin holds on noise") {
  Sketch sketch{.log2_cells = 24, .photons = 9000, .partners = 31};
  check_margin("noise and the ghost of zero frequency", sketch, 0.02);
  sketch.centre_hertz = 512;  // a multiple of the band's width, where that ghost vanishes
  check_margin("sparse noise", sketch, 0.002);
  check_margin("dense noise", {.photons = 8000, .partners = 500}, 0.01);
}

TEST_CASE("the margin holds beside very bright pulsars") {
  Sketch sketch{.log2_cells = 21, .photons = 20000, .partners = 400, .pulsed = 1};
  sketch.weights = Weights::equal;
  check_margin("bright, 2^21 cells", sketch, 0.2);
  sketch.log2_cells = 10;
  check_margin("bright, 2^10 cells", sketch, 0.2);
  check_margin("bright and sparse", {.log2_cells = 22, .photons = 3000, .pulsed = 1}, 0.01);
}

TEST_CASE("the margin holds with extreme weights") {
  Sketch sketch{.log2_cells = 12, .photons = 1000, .partners = 30, .log2_buckets = 12};
  sketch.weights = Weights::tiny;
  check_margin("tiny weights", sketch, 0.005);
  sketch.weights = Weights::one_giant;
  check_margin("one giant weight", sketch, 0.005);
}

TEST_CASE("the margin holds when pairs share their rounding errors") {
  Sketch sketch{
      .photons = 3000, .partners = 300, .weights = Weights::equal, .tick_seconds = 8000.1};
  check_margin("five lags", sketch, 0.3);
  sketch.tick_seconds = 0;
  sketch.pulsed = 0.5;
  sketch.oversampling = 256;
  check_margin("oversampled", sketch, 0.3);
}

TEST_CASE("the margin holds where columns are filled one by one") {
  for (const cpu::Filling filling : {cpu::Filling::by_column, cpu::Filling::streamed}) {
    Sketch sketch{.log2_cells = 18, .photons = 6000, .partners = 150};
    check_margin("by column, noise", sketch, 0.005, cpu::Scheme{{18, 3}, filling});
    sketch.pulsed = 1;
    sketch.weights = Weights::equal;
    check_margin("by column, bright", sketch, 0.1, cpu::Scheme{{18, 4}, filling});
  }
}

TEST_CASE("the margin holds where pairs are spread along spin-down") {
  check_spread("spread, sparse noise", {.log2_cells = 14, .photons = 3000}, 16, 0, 0.005);
  Sketch sketch{.photons = 15000, .partners = 60};
  check_spread("spread, dense noise", sketch, cpu::kLongestRun, 0, 0.03);
  check_spread("spread, dense noise, short run", sketch, 3, 1000, 0.03);
  sketch.pulsed = 1;
  sketch.weights = Weights::equal;
  check_spread("spread, bright", sketch, 16, 0, 0.2);
  check_spread("spread, bright just before the run", sketch, 16, 40, 0.2);

  sketch = {.log2_cells = 12, .photons = 1000, .partners = 30, .log2_buckets = 12};
  sketch.weights = Weights::tiny;
  check_spread("spread, tiny weights", sketch, 32, 0, 0.005);
  sketch.weights = Weights::one_giant;
  check_spread("spread, one giant weight", sketch, 32, 0, 0.005);
}

TEST_CASE("the margin holds when pairs are all spread on the same nodes") {
  Sketch sketch{.photons = 2000, .partners = 100, .pulsed = 1, .weights = Weights::equal};
  sketch.log2_buckets = 6;
  sketch.f1_count = 16 * cpu::vector_lanes();
  const cpu::Scheme scheme{{sketch.log2_cells, 0}, cpu::Filling::spread, 16};
  Workload workload = make_workload(sketch);
  workload.bands[0].f1_step = 0;
  check_margin("one spin-down", workload, whole_band(workload).batch, scheme, 0.3);
  sketch.tick_seconds = 8000.1;
  check_spread("spread, five lags", sketch, 16, 0, 2);
}

}  // namespace
}  // namespace spinseek::testing
