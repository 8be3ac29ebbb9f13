#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <tuple>

#include "kernels/cpu/screener.h"
#include "tests/support/canonical.h"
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

// Holds a result against the canonical score of every cell. One screener runs the job with each
// scheme in turn, or with its own choice.
void check_screen(const Workload& workload, const ScreenJob& job,
                  const std::vector<std::optional<cpu::Scheme>>& schemes = {std::nullopt}) {
  const Pairing pairing(workload);
  const auto cells = all_cells(workload, pairing, job);
  std::vector<Level> best = job.thresholds;
  double peak = 0;
  for (const auto& [address, sum] : cells) {
    peak = std::max(
        peak, std::abs(pairing.sigma(sum)) * SS_LEVELS_PER_SIGMA / workload.gain(address.cell));
    Level& its = best[address.cell >> workload.log2_bucket_cells];
    its = std::max(its, pairing.level(sum));
  }

  const auto check = [&](const ScreenResult& result) {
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
    if (job.end_cell - job.first_cell == workload.cells()) CHECK(std::abs(result.peak - peak) < 3);
  };
  with_each_instruction_set([&] {
    cpu::ThreadPool pool(3);
    cpu::Screener screener(workload, pairing, pool);
    for (std::size_t i = 0; i < schemes.size(); ++i) {
      CAPTURE(i);
      const std::optional<cpu::Scheme>& scheme = schemes[i];
      check(scheme ? screener.screen(job, *scheme) : screener.screen(job));
    }
  });
}

TEST_CASE("the best cell of each bucket survives, for any counts of trials") {
  for (const u32 f1_count : {1, 2, 3, 9, 17}) {
    CAPTURE(f1_count);
    const Workload workload = make_workload({.log2_cells = 10 + f1_count % 3,
                                             .photons = 31 + f1_count,
                                             .taps = 1 + f1_count % 2,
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

TEST_CASE("every filling gives the same cells, with any slices") {
  using enum cpu::Filling;
  for (const u32 least_pair_weight : {0, 1000}) {
    Workload workload =
        make_workload({.log2_cells = 14, .photons = 25, .templates = 2, .f1_count = 4});
    workload.least_pair_weight = least_pair_weight;
    workload.taps = least_pair_weight == 0 ? 1 : 2;
    ScreenJob job = whole_band(workload);
    job.batch = {0, 0, 2, 1, 3};
    std::vector<std::optional<cpu::Scheme>> schemes;
    for (u32 log2_slices = 0; log2_slices <= 4; ++log2_slices) {
      for (const cpu::Filling filling : {by_column, scattered, streamed}) {
        schemes.emplace_back(cpu::Scheme{{14, log2_slices}, filling});
      }
    }
    schemes.emplace_back(cpu::Scheme{{14, 0}, spread, 2});
    check_screen(workload, job, schemes);
  }
}

TEST_CASE(
    "with two taps, noise has one spread all over a band, and a pulsar at its edge keeps more") {
  constexpr u32 kEdge = 100;
  for (const u32 first : {0U, kEdge, 256U, 480U}) {
    const Workload workload =
        make_workload({.photons = 400, .partners = 20, .taps = 2, .f1_count = 50});
    const Pairing pairing(workload);
    double squares = 0;
    for (u32 i = 0; i < 32 * 50; ++i) {
      const Score score =
          canonical_score(workload, pairing, workload.bands[0], {0, i / 32, first + i % 32});
      squares += std::pow(pairing.sigma(score.binned), 2);
    }
    CHECK(squares / (32 * 50) == doctest::Approx(1).epsilon(0.08));
  }
  for (const u32 taps : {1, 2}) {
    Workload workload = make_workload({.photons = 1000, .pulsed = 1, .taps = taps});
    Band& band = workload.bands[0];
    band.centre += (512 + 77 - kEdge) * workload.frequency_step;
    const Score score = canonical_score(workload, Pairing(workload), band, {0, 0, kEdge});
    CHECK(static_cast<double>(score.binned) / static_cast<double>(score.unbinned) ==
          doctest::Approx(taps == 1 ? 0.754 : 0.906).epsilon(0.01));
  }
}

TEST_CASE("spreading gives the same cells, with runs of any length") {
  for (const u32 log2_cells : {10, 11}) {
    Workload workload = make_workload({.log2_cells = log2_cells,
                                       .photons = 50,
                                       .partners = 2,
                                       .templates = 2,
                                       .f1_count = 300,
                                       .seed = 3});
    workload.least_pair_weight = log2_cells % 2;
    ScreenJob job = whole_band(workload);
    job.batch = {0, 0, 2, 5, log2_cells == 10 ? 291U : 37U};
    std::vector<std::optional<cpu::Scheme>> schemes;
    for (const u32 groups : {1U, 2U, 7U, 16U, 17U, 64U, 100U, cpu::kLongestRun}) {
      schemes.emplace_back(cpu::Scheme{{log2_cells, 0}, cpu::Filling::spread, groups});
    }
    check_screen(workload, job, schemes);
  }
}

TEST_CASE("the peak is of the job's own trials, though a run has room for more") {
  Workload workload = make_workload({.photons = 60, .pulsed = 1, .f1_count = 22});
  Band& band = workload.bands[0];
  band.f1_step *= 4;
  band.f1_first = -21 * band.f1_step;
  ScreenJob job = whole_band(workload);
  job.batch.f1_count = 21;
  check_screen(workload, job, {cpu::Scheme{{10, 0}, cpu::Filling::spread, 32}});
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
