// How long the parts of a task take. It sizes units and scales progress; no score depends on it.
#pragma once

#include <string_view>
#include <vector>

#include "base/integers.h"

namespace spinseek {

// A job costs the host about 1 ms in a virtual machine, most of it for wake-ups.
inline constexpr double kGpuJobSeconds = 0.2;

// In nanoseconds.
struct DeviceSpeed {
  std::string_view name;
  double cell = 0;
  double pair = 0;           // in each trial
  double spread_pair = 0;    // added to that at 2^24 cells, and in proportion at other sizes
  double template_pair = 0;  // once for all of a template's trials
  double rescored_pair = 0;
  double followed_photon = 0;  // for each point; an orbit makes it `orbit_factor` times dearer
  double orbit_factor = 1;
  double round_trip = 0;
  double stage_photon = 0;  // of the cascade; an orbit makes it `visit_orbit_factor` times dearer
  double stage_orbit_factor = 1;
  // The fastest transform lets so many times the cells into the cascade, or the device may pay this
  // much more a cell for one that does not.
  double rough_entry_factor = 1;
  double fine_cell = 0;
  // If not 0, the device may instead pay this for a pair once in each run of f1 steps, as the CPU's
  // non-uniform FFT does.
  double run_pair = 0;
  double per_template = 0;
  // If not 0, a band of up to 2^14 cells pays only for its pairs: this in each trial at 2^10 cells.
  double narrow_pair = 0;
  // A job ends with too few runners to fill a GPU, and so pays this for each visit of one finalist.
  double lone_stage_photon = 0;
};

// From the reference task and smaller ones, on a Hopper card and on one Zen 3 core with AVX2. The
// H100's follow-up figures are estimates.
inline constexpr DeviceSpeed kH100{.name = "h100",
                                   .cell = 0.00083,
                                   .pair = 0,
                                   .spread_pair = 0.015,
                                   .template_pair = 0.085,
                                   .rescored_pair = 0.003,
                                   .followed_photon = 0.01,
                                   .orbit_factor = 2,
                                   .round_trip = 2e5,
                                   .stage_photon = 0.0017,
                                   .stage_orbit_factor = 2.8,
                                   .rough_entry_factor = 4,
                                   .fine_cell = 0.0006,
                                   .per_template = 6000,
                                   .narrow_pair = 0.0018,
                                   .lone_stage_photon = 14};
inline constexpr DeviceSpeed kCpuCore{"cpu-core", 0.8, 0.55, 8, 6, 3.8, 6,
                                      1.8,        0,   0.9,  3, 1, 0,   16};

// Where a search is cut into bands and units, and version 1's default window, follow from these.
// They never change, so that a later release can go on with a half-done search.
inline constexpr DeviceSpeed kCuttingH100{"h100", 0.00085, 0.002, 0.032, 0.2, 0.003, 0.01, 2, 2e5};
inline constexpr DeviceSpeed kCuttingCpuCore{"cpu-core", 1.2, 2, 18, 4, 2.2, 6, 1.8, 0};

struct TaskShape {
  u32 log2_cells = 0;
  double pairs = 0;

  double trial_seconds(const DeviceSpeed& speed) const;
  double template_seconds(const DeviceSpeed& speed) const;
  double screen_seconds(const DeviceSpeed& speed, double templates, double trials) const;
  double cascade_seconds(const DeviceSpeed& speed, double trials, double stage_photons,
                         bool has_orbit) const;
  double rescore_seconds(const DeviceSpeed& speed, u32 list_length) const;
};

// The follow-up of scoring version 2, on one core.
double host_follow_up_seconds(std::size_t photons, u32 followed, bool has_orbit);

}  // namespace spinseek
