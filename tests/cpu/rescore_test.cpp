#include <doctest/doctest.h>

#include <random>

#include "kernels/cpu/cpu_backend.h"
#include "tests/support/canonical.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

void check_rescoring(const Sketch& sketch, u32 cells) {
  const Workload workload = make_workload(sketch);
  const Pairing pairing(workload.photons, workload.window);
  std::mt19937 random(sketch.seed);
  RescoreJob job;
  std::vector<Score> expected;
  for (u32 i = 0; i < cells; ++i) {
    const auto below = [&](u32 end) { return static_cast<u32>(random() % end); };
    job.cells.push_back({below(sketch.templates), below(sketch.f1_count), below(workload.cells())});
    expected.push_back(canonical_score(workload, pairing, workload.bands[0], job.cells.back()));
  }
  with_each_instruction_set([&] {
    for (const unsigned threads : {1, 3}) {
      const auto backend = open_cpu_backend(threads);
      backend->load(workload, pairing);
      const std::vector<Score> scores = run(*backend, job).scores;
      REQUIRE(scores.size() == cells);
      for (u32 i = 0; i < cells; ++i) {
        REQUIRE(scores[i].binned == expected[i].binned);
        REQUIRE(scores[i].unbinned == expected[i].unbinned);
      }
    }
  });
}

TEST_CASE("rescoring gives the canonical scores, in the job's order") {
  for (u32 log2_cells = kMinLog2Cells; log2_cells <= kMaxLog2Cells; log2_cells += 4) {
    check_rescoring({.log2_cells = log2_cells,
                     .photons = 301,
                     .partners = 1.5 * log2_cells - 14,
                     .templates = 5,
                     .f1_count = 50,
                     .log2_buckets = std::min(log2_cells, kMaxLog2Buckets),
                     .seed = log2_cells},
                    100);
  }
}

TEST_CASE("threads share one cell of many pairs") {
  check_rescoring({.photons = 2001, .partners = 500, .pulsed = 1, .weights = Weights::equal}, 1);
}

TEST_CASE("rescoring no cells gives no scores") { check_rescoring({}, 0); }

}  // namespace
}  // namespace spinseek::testing
