// The variant in half arithmetic. PoCL has none; a GPU's driver or Intel's CPU runtime has.
#include <algorithm>

#include "tests/kernels/conformance.h"
#include "tests/support/testing.h"

using namespace spinseek;
using namespace spinseek::testing;

namespace {

bool has_halves() {
  if (!absence("opencl").empty()) return false;
  const Workload workload = make_workload({});
  return std::ranges::count(
             open_backend(path_choice("opencl", ""))->variants(workload, Pairing(workload)),
             "fp16") != 0;
}

std::vector<DeviceChoice> half_paths() { return {path_choice("opencl", "fp16")}; }

}  // namespace

#define NEEDS_HALVES() SKIP_UNLESS(has_halves(), "no OpenCL device has half arithmetic")

TEST_CASE("Halves: every shape of plane") {
  NEEDS_HALVES();
  std::vector<Sketch> sketches;
  for (u32 size = kMinLog2Cells; size <= 24; size += size < 20 ? 1 : 2) {
    sketches.push_back({.log2_cells = size,
                        .photons = 1001,
                        .templates = size < 20 ? 2U : 1U,
                        .f1_count = size < 20 ? 3U : 1U,
                        .log2_buckets = std::min(size, kMaxLog2Buckets)});
  }
  check_paths(half_paths(), sketches);
}

TEST_CASE("Halves: bright pulsars, extreme weights and dense pairs") {
  NEEDS_HALVES();
  std::vector<Sketch> sketches = hard_sketches(18);
  for (const Sketch& sketch : hard_sketches(12)) sketches.push_back(sketch);
  sketches.push_back({.log2_cells = 20, .photons = 5000, .partners = 200, .pulsed = 0.9});
  sketches.push_back({.log2_cells = 20, .photons = 5000, .partners = 200});
  for (u32 seed = 1; seed <= 3; ++seed) sketches.push_back(random_sketch(seed, 20));
  check_paths(half_paths(), sketches);
}

TEST_CASE("Halves: the comb and the cascade") {
  NEEDS_HALVES();
  check_cascades(half_paths(), 2, 10);
}
