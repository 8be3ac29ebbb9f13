#include "kernels/cpu/cascade.h"

#include <doctest/doctest.h>

#include <random>

#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

// Its tables mean nothing, but use every bit that they may, and let every runner through.
Cascade random_cascade(bool orbits) {
  std::mt19937 random(1);
  const auto word = [&] { return static_cast<u32>(random()); };
  const auto signed_bits = [&](int bits) { return static_cast<i32>(word()) >> (32 - bits); };

  Cascade cascade;
  cascade.orbits = orbits;
  cascade.frame = {0, 0, 0, 20, 4, 20, 1 << 11};
  for (int i = 0; i < 3; ++i) {
    Stage stage{};
    stage.first_photon = static_cast<u32>(cascade.stage_photons.size());
    stage.leg_photons = SS_TILE_PHOTONS;
    stage.first_links[0] = static_cast<u32>(cascade.links.size());
    stage.shift = 15;
    stage.levels = 1 << 28;
    stage.threshold = SS_LOWEST_LEVEL;
    for (int a = 0; a < SS_AXES; ++a) {
      for (i32& factor : stage.whiten[a]) factor = signed_bits(18);
      for (i32& factor : stage.moves[a]) factor = signed_bits(30);
    }
    cascade.stages.push_back(stage);
    for (u32 visit = 0; visit < SS_LEGS * SS_TILE_PHOTONS; ++visit) {
      const bool closes = visit % 4 == 3 || word() % 4 == 0;
      cascade.stage_photons.push_back({word(), word(), word(), word(), signed_bits(25),
                                       signed_bits(25), signed_bits(25),
                                       static_cast<short>(word() % 256), closes});
      if (!closes) continue;
      Link link{{}, signed_bits(8), signed_bits(8), signed_bits(1)};
      for (i32& slope : link.slopes) slope = signed_bits(9);
      cascade.links.push_back(link);
    }
  }
  return cascade;
}

TEST_CASE("runners end with the plain loop's scores") {
  for (const bool orbits : {false, true}) {
    CAPTURE(orbits);
    Workload workload = make_workload({.templates = 4, .f1_count = 5});
    workload.cascade = std::make_shared<Cascade>(random_cascade(orbits));
    const Band& band = workload.bands[0];

    std::vector<CellAddress> entered;
    std::vector<Level> expected;
    for (u32 i = 0; i < 77; ++i) {
      entered.push_back({i % 4, i % 5, 13 * i});
      CascadeCandidate candidate = new_candidate(entered.back());
      for (const Stage& stage : workload.cascade->stages) {
        candidate = run_stage(*workload.cascade, stage, workload.grid(band), workload.log2_cells,
                              band.templates[i % 4], candidate);
      }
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
