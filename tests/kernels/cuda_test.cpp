#include "tests/kernels/conformance.h"
#include "tests/support/testing.h"

using namespace spinseek;
using namespace spinseek::testing;

#define NEEDS_CUDA() SKIP_UNLESS(absence("cuda").empty(), absence("cuda"))

namespace {

std::vector<DeviceChoice> every_path(bool for_narrow = true, bool for_wide = true) {
  std::vector<DeviceChoice> paths;
  for (const char* path : {"library", "fp32", "half-storage"})
    paths.push_back(path_choice("cuda", path));
  if (for_narrow) paths.push_back(path_choice("cuda", "direct"));
  if (for_wide) {
    paths.insert(paths.end(),
                 {path_choice("cuda", "tensor-half"), path_choice("cuda", "tensor-byte")});
  }
  return paths;
}

}  // namespace

TEST_CASE("CUDA: a small unit") {
  NEEDS_CUDA();
  check_paths(every_path(), {{.log2_cells = 11, .templates = 2, .f1_count = 3},
                             {.log2_cells = 17, .pulsed = 0.5, .templates = 2, .f1_count = 3}});
}

TEST_CASE("CUDA: every size of transform") {
  NEEDS_CUDA();
  std::vector<Sketch> sketches;
  for (u32 size = kMinLog2Cells; size <= kMaxLog2Cells; ++size) {
    sketches.push_back({.log2_cells = size,
                        .photons = 3001,
                        .templates = 2,
                        .f1_count = 3,
                        .log2_buckets = std::min(size, kMaxLog2Buckets)});
  }
  check_paths(every_path(), sketches);
}

TEST_CASE("CUDA: bright pulsars, extreme weights and dense pairs") {
  NEEDS_CUDA();
  for (const u32 size : {10, 16, 22}) {
    check_paths(every_path(size <= 16, size >= 15), hard_sketches(size));
  }
  check_paths(every_path(false),
              {{.log2_cells = 20, .photons = 20000, .partners = 400, .pulsed = 0.9},
               {.log2_cells = 20, .photons = 20000, .partners = 400}});
}

TEST_CASE("CUDA: random units, and long ones that are replayed") {
  NEEDS_CUDA();
  std::vector<Sketch> sketches{{.log2_cells = 16, .photons = 999, .templates = 333, .f1_count = 5},
                               {.log2_cells = 18, .photons = 999, .templates = 2, .f1_count = 701}};
  for (u32 seed = 1; seed <= 20; ++seed) sketches.push_back(random_sketch(seed, 22));
  check_paths(every_path(), sketches);
}

TEST_CASE("CUDA: the comb and the cascade") {
  NEEDS_CUDA();
  check_cascades(every_path(true, false), 12, 0.1);
  check_cascades(every_path(false, true), 12, 20);
}

TEST_CASE("CUDA: a race") {
  NEEDS_CUDA();
  check_race("cuda");
}

TEST_CASE("CUDA: short of memory") {
  NEEDS_CUDA();
  check_memory_limit("cuda");
}
