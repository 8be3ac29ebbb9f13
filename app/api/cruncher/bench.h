// The reference task on the fused path, beside the library recipe on the same device.
#pragma once

#include <optional>
#include <string>

#include "app/api/cruncher/selftest.h"
#include "app/run/observer.h"
#include "app/run/run_options.h"
#include "app/synthetic/reference_task.h"

namespace spinseek::api {

struct BenchRequest {
  int photons = static_cast<int>(ReferenceShape{}.photons);
  int log2_cells = static_cast<int>(ReferenceShape{}.log2_cells);
  int f1_steps = static_cast<int>(ReferenceShape{}.f1_count);
  int templates = static_cast<int>(ReferenceShape{}.templates);
  bool isolated = false;

  Seconds seconds = 30;           // a path that needs longer runs a part of the task
  std::string baseline = "same";  // the library recipe's back end; or cuda, opencl, none
  std::string variant = "auto";   // of a GPU's fused transform
  bool survey_card = false;       // also time each variant, and test the device
  bool skip_defaults = false;
  bool skip_searches = false;
  bool all_gpus = false;
  RunOptions run;

  void check() const;
};

struct Timing {
  std::string device;
  u64 trials = 0;
  TaskUsage usage;
  u64 memory_bytes = 0;
  std::string result;
  bool on_gpu = false;
  std::string variant;  // empty unless a GPU ran the fused transform
  std::string driver;

  double microseconds() const { return 1e6 * usage.wall / static_cast<double>(trials); }
  double cpu_fraction() const { return usage.cpu / usage.wall; }
};

// A whole deep search, and the seconds that each of its stages takes.
struct SearchTiming {
  std::string kind;
  Timing whole;

  struct Stage {
    std::string name;
    double seconds = 0;
    double floor_seconds = 0;
  };
  // The screen's floor is the reference task's time for as many trials, and the cascade's is its
  // first stage alone. The follow-up's is 0, since the device could work meanwhile.
  std::vector<Stage> stages;
};

struct Benchmark {
  u64 task_trials = 0;
  u64 pairs = 0;
  Timing fused;
  std::optional<Timing> library;

  // With a search's default settings, and what those are.
  std::optional<Timing> defaults;
  double default_band_covered = 0;
  u32 default_followed = 0;

  std::vector<SearchTiming> searches;

  // Only if the card was surveyed.
  std::vector<Timing> variants;
  std::optional<SelfTest> selftest;
};

Benchmark bench(const BenchRequest& request, Observer& observer);

}  // namespace spinseek::api
