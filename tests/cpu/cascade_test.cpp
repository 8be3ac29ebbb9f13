#include "kernels/cpu/cascade.h"

#include <doctest/doctest.h>

#include <random>

#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

// Its tables mean nothing, but use every bit that they may, and let every candidate through. The
// second stage tilts.
Cascade random_cascade(const Workload& workload, u32 axes) {
  std::mt19937 random(axes);
  const auto word = [&] { return static_cast<u32>(random()); };
  const auto signed_bits = [&](int bits) { return static_cast<i32>(word()) >> (32 - bits); };

  Cascade cascade;
  cascade.design = {axes, 4, {}};
  for (u32 a = SS_PLAIN_AXES + 1; a < axes; ++a) cascade.design.waves[a] = {1 + a % 2, word()};
  cascade.photons = workload.photons;
  for (std::size_t i = 0; i < axes * workload.photons.size(); ++i) {
    cascade.tables.push_back(signed_bits(cascade.design.waves[i % axes].multiple == 0 ? 32 : 25));
  }
  for (int i = 0; i < 3; ++i) {
    Stage& stage = cascade.stages.emplace_back();
    stage.first_photon = static_cast<u32>(cascade.stage_photons.size());
    stage.photons = SS_TILE_PHOTONS;
    stage.legs = 1;
    stage.tilted = i == 1 ? (1U << axes) / 64 * 32 : 0;
    stage.shift = 3;
    stage.levels = 1 << 24;
    stage.threshold = SS_LOWEST_LEVEL;
    for (u32 a = 0; a < axes; ++a) {
      for (i32& factor : stage.whiten[a]) factor = signed_bits(18);
      for (i32& factor : stage.moves[a]) factor = signed_bits(30);
    }
    for (u32 visit = 0; visit < stage.photons; ++visit) {
      const u32 next = visit % 4 == 3 || word() % 4 == 0 ? 1 + word() % 2 : SS_SEGMENT_GOES_ON;
      cascade.stage_photons.push_back({word() % static_cast<u32>(cascade.photons.size()),
                                       word() % 256, next, static_cast<u32>(cascade.links.size())});
      Link& link = cascade.links.emplace_back(Link{i64{word()} << 24, i64{word()} << 24, {}, {}});
      for (i32& table : link.tables) table = signed_bits(17);
      for (i32& table : link.tables_before) table = signed_bits(17);
    }
  }
  return cascade;
}

TEST_CASE("candidates end with the plain loop's scores") {
  for (const u32 axes : {4, 8, 12}) {
    CAPTURE(axes);
    Workload workload = make_workload({.templates = 4, .f1_count = 5});
    workload.cascade = std::make_shared<Cascade>(random_cascade(workload, axes));
    const Band& band = workload.bands[0];

    std::vector<CellAddress> entered;
    std::vector<Level> expected;
    for (u32 i = 0; i < 177; ++i) {
      entered.push_back({i / 57, i % 5, 5 * i});
      const DesignMatrix matrix(*workload.cascade, workload.grid(band), workload.log2_cells,
                                band.templates[i / 57]);
      CascadeCandidate candidate = new_candidate(entered.back());
      for (const Stage& stage : workload.cascade->stages)
        candidate = matrix.run_stage(stage, candidate);
      expected.push_back(candidate.score);
    }
    REQUIRE(expected[0] != expected[1]);

    with_each_instruction_set([&] {
      cpu::ThreadPool pool(2);
      ScreenResult result;
      cpu::run_cascade(workload, band, entered, pool, result);
      std::vector<Level> scores;
      scores.reserve(result.passed_cells.size());
      for (const PassedCell& passed_cell : result.passed_cells) scores.push_back(passed_cell.score);
      CHECK(scores == expected);
    });
  }
}

}  // namespace
}  // namespace spinseek::testing
