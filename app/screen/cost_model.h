// How long the parts of a task take. It sizes units and scales progress; no score depends on it.
#pragma once

#include <string_view>
#include <vector>

#include "base/integers.h"

namespace spinseek {

// A job costs the host about 1 ms in a virtual machine, most of it for wake-ups.
inline constexpr double kGpuJobSeconds = 0.2;

// The nanoseconds that a device takes for each part of a task.
struct DeviceSpeed {
  std::string_view name;
  bool is_gpu = false;
  double cell = 0;
  double pair = 0;           // in each trial
  double spread_pair = 0;    // added to that at 2^24 cells, and in proportion at other sizes
  double template_pair = 0;  // once for all of a template's trials
  double rescored_pair = 0;
  // A stage of the cascade takes this for each photon, and so many times longer with an orbit.
  double stage_photon = 0;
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
  // This is the time for each photon in the last stages, where too few candidates remain to fill
  // the GPU.
  double lone_stage_photon = 0;
  u32 most_log2_cells = 24;  // of a transform that a budget may choose
  // It takes so many seconds to load a unit, and for its first jobs to grow to their full size.
  double unit_start = 0;
  // The share of one core's work on plans and follow-ups that the search has to wait for.
  double host_share = 1;
};

// These were measured with the reference task and smaller ones, on a Hopper card and on one Zen 3
// core with AVX2.
inline constexpr DeviceSpeed kH100{.name = "h100",
                                   .is_gpu = true,
                                   .cell = 0.00083,
                                   .pair = 0,
                                   .spread_pair = 0.015,
                                   .template_pair = 0.07,
                                   .rescored_pair = 0.003,
                                   .stage_photon = 0.0007,
                                   .stage_orbit_factor = 1.85,
                                   .rough_entry_factor = 4,
                                   .fine_cell = 0.00045,
                                   .per_template = 6000,
                                   .narrow_pair = 0.0018,
                                   .lone_stage_photon = 14,
                                   .most_log2_cells = 26,
                                   .unit_start = 0.08};
inline constexpr DeviceSpeed kCpuCore{.name = "cpu-core",
                                      .cell = 0.8,
                                      .pair = 0.55,
                                      .spread_pair = 8,
                                      .template_pair = 6,
                                      .rescored_pair = 3.8,
                                      .stage_photon = 0.35,
                                      .stage_orbit_factor = 3,
                                      .run_pair = 16};

struct TaskShape {
  u32 log2_cells = 0;
  double pairs = 0;  // once for each tap

  double trial_seconds(const DeviceSpeed& speed) const;
  double template_seconds(const DeviceSpeed& speed) const;
  double screen_seconds(const DeviceSpeed& speed, double templates, double trials) const;
  double cascade_seconds(const DeviceSpeed& speed, double trials, double stage_photons,
                         bool has_orbit) const;
  double rescore_seconds(const DeviceSpeed& speed, u32 list_length) const;
};

// Estimates the follow-up, which runs on one core.
double host_follow_up_seconds(std::size_t photons, u32 followed, bool has_orbit);

}  // namespace spinseek
