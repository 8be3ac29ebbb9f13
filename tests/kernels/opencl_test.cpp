// On the first OpenCL GPU, or failing that on any OpenCL device.
#include "base/error.h"
#include "tests/kernels/conformance.h"
#include "tests/support/testing.h"

using namespace spinseek;
using namespace spinseek::testing;

#define NEEDS_OPENCL() SKIP_UNLESS(absence("opencl").empty(), absence("opencl"))

namespace {

std::vector<DeviceChoice> fused_paths() {
  return {path_choice("opencl", "fp32"), path_choice("opencl", "half-storage"),
          path_choice("opencl", "direct")};
}

}  // namespace

TEST_CASE("OpenCL: the fused path at sizes with every shape of plane") {
  NEEDS_OPENCL();
  std::vector<Sketch> sketches;
  for (u32 size = kMinLog2Cells; size <= 23; ++size) {
    sketches.push_back({.log2_cells = size,
                        .photons = 1001,
                        .templates = size < 20 ? 2U : 1U,
                        .f1_count = size < 20 ? 3U : 1U,
                        .log2_buckets = std::min(size, kMaxLog2Buckets)});
  }
  check_paths(fused_paths(), sketches);
}

TEST_CASE("OpenCL: both paths on random units, bright pulsars and extreme weights") {
  NEEDS_OPENCL();
  std::vector<Sketch> sketches = hard_sketches(14);
  for (u32 seed = 1; seed <= 5; ++seed) sketches.push_back(random_sketch(seed, 16));
  std::vector<DeviceChoice> paths = fused_paths();
  paths.push_back(path_choice("opencl", "library"));
  check_paths(paths, sketches);
}

TEST_CASE("OpenCL: narrow bands whose pairs make several parts") {
  NEEDS_OPENCL();
  std::vector<Sketch> sketches = hard_sketches(10);
  for (const u32 size : {10, 12, 15}) {
    sketches.push_back(
        {.log2_cells = size, .photons = 1500, .partners = 50, .templates = 2, .f1_count = 11});
  }
  check_paths({path_choice("opencl", "direct")}, sketches);
}

TEST_CASE("OpenCL: a named variant is not swapped for another") {
  NEEDS_OPENCL();
  const Workload workload = make_workload({.log2_cells = 20});
  const Pairing pairing(workload);
  for (const char* name : {"tensor-byte", "direct"}) {
    CHECK_THROWS_AS(open_backend(path_choice("opencl", name))->load(workload, pairing), InputError);
  }
}

TEST_CASE("OpenCL: the comb and the cascade") {
  NEEDS_OPENCL();
  check_cascades(fused_paths(), 12, 0.2);
}

// test_opencl_commands.py runs these two under Oclgrind. Work-groups of 16 give this size rows and
// slices.
TEST_CASE("OpenCL: the fused path under a simulator" * doctest::skip()) {
  Workload workload =
      make_workload({.log2_cells = 15, .photons = 21, .partners = 2, .log2_buckets = 3});
  workload.bands[0].end_cell = 300;
  check_list(path_choice("opencl", "half-storage"), workload);
  workload = make_workload({.photons = 21, .partners = 2, .templates = 2, .log2_buckets = 3});
  check_list(path_choice("opencl", "fp32"), workload);
  check_list(path_choice("opencl", "direct"), workload);
}

TEST_CASE("OpenCL: the library path under a simulator" * doctest::skip()) {
  check_list(path_choice("opencl", "library"),
             make_workload({.photons = 21, .partners = 2, .f1_count = 2, .log2_buckets = 3}));
}

TEST_CASE("OpenCL: a race") {
  NEEDS_OPENCL();
  check_race("opencl");
}

TEST_CASE("OpenCL: a device that shares the host's memory stays within a 768 MB card's") {
  std::vector<DeviceInfo> devices = list_devices().devices;
  std::erase_if(devices, [](const DeviceInfo& it) { return it.backend != "opencl" || it.is_gpu; });
  SKIP_UNLESS(!devices.empty(), "there is no OpenCL device on the CPU");
  const Workload workload = make_workload({.log2_cells = 24, .templates = 9, .f1_count = 9});
  const Pairing pairing(workload);
  for (const DeviceInfo& device : devices) {
    DeviceChoice choice = path_choice("opencl", "");
    choice.number = device.number;
    const std::unique_ptr<Backend> backend = open_backend(choice);
    backend->load(workload, pairing);
    CHECK(backend->memory_used() <= 576 << 20);
  }
}

TEST_CASE("OpenCL: short of memory") {
  NEEDS_OPENCL();
  check_memory_limit("opencl");
}

TEST_CASE("OpenCL: a size that clFFT cannot do is refused, with the way out") {
  NEEDS_OPENCL();
  const Workload workload = make_workload({.log2_cells = 25, .log2_buckets = 12});
  const Pairing pairing(workload.photons, workload.window);
  std::string message;
  try {
    open_backend(path_choice("opencl", "library"))->load(workload, pairing);
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK(message.find("--fft fused") != std::string::npos);
}

TEST_CASE("OpenCL: a device that is not there is not swapped for another") {
  DeviceChoice choice = path_choice("opencl", "");
  choice.number = 99;
  CHECK_THROWS_AS(open_backend(choice), DeviceUnavailable);
  choice.backend = "auto";
  CHECK_THROWS_AS(open_backend(choice), DeviceUnavailable);
}
