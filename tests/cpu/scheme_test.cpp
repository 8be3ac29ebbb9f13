#include "kernels/cpu/scheme.h"

#include <doctest/doctest.h>

namespace spinseek::testing {
namespace {

cpu::Filling filling_for(u32 log2_cells, u32 pairs, u32 f1_count) {
  return cpu::choose_scheme(log2_cells, pairs, {0, 0, 1, 0, f1_count}, 8, 1).filling;
}

TEST_CASE("pairs are sorted or spread only where that repays its cost") {
  CHECK(filling_for(24, 283'000, 41) == cpu::Filling::streamed);
  CHECK(filling_for(10, 1'400'000, 1000) == cpu::Filling::spread);
  CHECK(filling_for(10, 1'400'000, 8) == cpu::Filling::scattered);
  CHECK(filling_for(16, 1000, 1000) != cpu::Filling::spread);
  CHECK(filling_for(10, kMaxPairs, 1000) == cpu::Filling::scattered);
}

void check_scheme(u32 log2_cells, u32 pairs, u32 f1_count, u32 lanes, unsigned threads) {
  const cpu::Scheme scheme =
      cpu::choose_scheme(log2_cells, pairs, {0, 0, 3, 0, f1_count}, lanes, threads);
  const bool spread = scheme.filling == cpu::Filling::spread;
  REQUIRE(scheme.slicing.log2_length() >= cpu::kMinLog2Length);
  REQUIRE(scheme.run_groups >= 1);
  REQUIRE(scheme.run_groups <= (spread ? cpu::kLongestRun : 1));
  REQUIRE((!spread || scheme.slicing.log2_slices == 0));
  REQUIRE(u64{scheme.slicing.points()} * scheme.run_groups * lanes * 8 <= 40 << 20);
}

TEST_CASE("every shape gets a scheme that the kernel can run, in 40 MiB") {
  for (u32 log2_cells = kMinLog2Cells; log2_cells <= kMaxLog2Cells; ++log2_cells) {
    for (const u32 pairs : {0U, 100'000U, 4'000'000U, u32{kMaxPairs}}) {
      for (const u32 f1_count : {1U, 77U, kMaxF1Steps}) {
        for (const u32 lanes : {1, 4, 8, 16}) {
          check_scheme(log2_cells, pairs, f1_count, lanes, 1);
          check_scheme(log2_cells, pairs, f1_count, lanes, 64);
        }
      }
    }
  }
}

}  // namespace
}  // namespace spinseek::testing
