#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "kernels/backend/canonical.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

auto key(CellAddress address) {
  return std::tuple(address.template_index, address.f1_index, address.cell);
}

// The canonical binned sum of each cell of the job.
std::vector<std::pair<CellAddress, i64>> all_cells(const Workload& workload, const Pairing& pairing,
                                                   const ScreenJob& job) {
  std::vector<std::pair<CellAddress, i64>> cells;
  const Batch& batch = job.batch;
  for (u32 trial = 0; trial < batch.trials(); ++trial) {
    for (u32 cell = job.first_cell; cell < job.end_cell; ++cell) {
      const CellAddress address{batch.first_template + trial / batch.f1_count,
                                batch.first_f1 + trial % batch.f1_count, cell};
      cells.emplace_back(address,
                         canonical_score(workload, pairing, workload.bands[0], address).binned);
    }
  }
  return cells;
}

// Holds a result against the canonical score of every cell.
void check_screen(const Workload& workload, const ScreenJob& job) {
  const Pairing pairing(workload.photons, workload.window);
  const auto cells = all_cells(workload, pairing, job);
  std::vector<Level> best = job.thresholds;
  for (const auto& [address, sum] : cells) {
    Level& its = best[address.cell >> workload.log2_bucket_cells];
    its = std::max(its, pairing.level(sum));
  }

  with_each_instruction_set([&] {
    const auto backend = open_cpu_backend(3);
    backend->load(workload, pairing);
    const ScreenResult result = run(*backend, job);
    REQUIRE_FALSE(result.overflowed);

    std::set<std::tuple<u32, u32, u32>> survived;
    for (const Survivor& survivor : result.survivors) {
      REQUIRE(survived.insert(key(survivor.address)).second);
      const Level level = pairing.level(
          canonical_score(workload, pairing, workload.bands[0], survivor.address).binned);
      REQUIRE(survivor.low <= level);
      REQUIRE(level < survivor.high);
    }
    std::size_t found = 0;
    for (const auto& [address, sum] : cells) {
      const bool is_there = survived.contains(key(address));
      found += is_there ? 1 : 0;
      if (pairing.level(sum) >= best[address.cell >> workload.log2_bucket_cells]) REQUIRE(is_there);
    }
    CHECK(found == survived.size());
    for (std::size_t bucket = 0; bucket < best.size(); ++bucket) {
      REQUIRE(result.thresholds[bucket] <= best[bucket]);
      REQUIRE(result.thresholds[bucket] >= std::max(job.thresholds[bucket], best[bucket] - 16));
    }
  });
}

TEST_CASE("the best cell of each bucket survives, for any counts of trials") {
  for (const u32 f1_count : {1, 2, 3, 9, 17}) {
    CAPTURE(f1_count);
    const Workload workload = make_workload({.log2_cells = 10 + f1_count % 3,
                                             .photons = 31 + f1_count,
                                             .templates = 3,
                                             .f1_count = f1_count + 2,
                                             .log2_buckets = 10 - f1_count / 2,
                                             .seed = f1_count});
    ScreenJob job = whole_band(workload);
    job.batch = {0, 1, 2, 1, f1_count};
    job.first_cell = 13 * f1_count;
    job.end_cell -= 7 * f1_count;
    check_screen(workload, job);
  }
}

TEST_CASE("cells under their thresholds do not survive") {
  const Workload workload = make_workload({.log2_cells = 13, .photons = 60, .log2_buckets = 6});
  ScreenJob job = whole_band(workload);
  job.floor = 2 * SS_LEVELS_PER_SIGMA;
  for (std::size_t i = 0; i < job.thresholds.size(); ++i) {
    job.thresholds[i] = job.floor + static_cast<Level>(i % 5) * 1000;
  }
  check_screen(workload, job);
}

}  // namespace
}  // namespace spinseek::testing
