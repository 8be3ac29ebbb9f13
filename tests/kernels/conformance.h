// What every GPU path must do, as checks that the CUDA and the OpenCL tests share.
#pragma once

#include <string>
#include <vector>

#include "kernels/devices.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {

// Empty if the back end has a device, else the reason to skip.
std::string absence(const std::string& backend);

// A path is "library", or a variant of the fused transform.
DeviceChoice path_choice(const std::string& backend, const std::string& path);

// Noise of odd sizes, bright pulsars, extreme weights and dense pairs, for one size of transform.
std::vector<Sketch> hard_sketches(u32 log2_cells);
Sketch random_sketch(u32 seed, u32 most_log2_cells);

// On each path, the screen's bounds hold the canonical scores, and the list equals the CPU's. A
// variant passes over the sketches that it cannot run, but must run one.
void check_paths(const std::vector<DeviceChoice>& paths, const std::vector<Sketch>& sketches);

// The list equals the CPU's.
void check_list(const DeviceChoice& choice, const Workload& workload);

// Seeded searches of scoring version 2, of every shape, with and without a pulsar, give the CPU's
// bytes. So does one whose entry is so low that the cascade's lists overflow.
void check_cascades(const std::vector<DeviceChoice>& paths, u32 searches, double hertz_wide);

// A long workload has a race, whose winner is kept. It loads even where the memory is too short
// for a race.
void check_race(const std::string& backend_name);

// A tight limit gives smaller buffers and the same list, and a hopeless one a clear refusal.
void check_memory_limit(const std::string& backend_name);

}  // namespace spinseek::testing
