// Small seeded workloads, and a way to run one job on them.
#pragma once

#include <functional>

#include "kernels/backend/backend.h"

namespace spinseek::testing {

enum class Weights { uniform, equal, tiny, one_giant };

struct Sketch {
  u32 log2_cells = 10;
  u32 photons = 200;
  double partners = 7;  // of a photon, on average
  double pulsed = 0;    // the share of photons in a narrow pulse, at template 0 and f1 step 0
  Weights weights = Weights::uniform;
  double tick_seconds = 0;  // if not 0, photons arrive only at multiples of this
  u32 burst = 0;            // so many photons arrive at one moment, and as many at another
  double centre_hertz = 600.123;
  u32 oversampling = 1;
  u32 taps = 1;  // with 2, the pairs are tapered
  u32 templates = 1;
  u32 f1_count = 1;
  u32 log2_buckets = 10;
  u32 seed = 1;
};

Workload make_workload(const Sketch& sketch);

// All of band 0, from the lowest thresholds, allowing for any peak.
ScreenJob whole_band(const Workload& workload);

ScreenResult run(Backend& backend, const ScreenJob& job);
RescoreResult run(Backend& backend, const RescoreJob& job);

// Runs the test with each instruction set that was built and that this processor has.
void with_each_instruction_set(const std::function<void()>& test);

}  // namespace spinseek::testing
