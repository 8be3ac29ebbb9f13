// The measuring side of tuning: a task of a chosen length, run over and over.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/run/observer.h"
#include "app/run/run_options.h"
#include "app/synthetic/reference_task.h"

namespace spinseek {

// Makes the reference task's trials as a search with the default settings would run them.
WorkUnit default_search_unit(const ReferenceShape& shape = {});

struct ProbeRequest {
  Seconds seconds = 10;                       // of each measurement
  std::optional<std::filesystem::path> unit;  // in place of default_search_unit()
  RunOptions run;

  void check() const;
};

struct Sample {
  double trials = 0;
  TaskUsage usage;

  void operator+=(const Sample& other);
  double trials_per_second() const { return trials / usage.wall; }
  double cpu_fraction() const { return usage.cpu / usage.wall; }
};

struct WayOfWaiting {
  PacingOptions pacing;
  Sample sample;
};

// The first leaves the waiting to the driver. Throws InputError unless the device is a GPU.
std::vector<WayOfWaiting> compare_waiting(const ProbeRequest& request, Observer& observer);

// Tasks that share a device, each in its own process as under BOINC.
struct Crowd {
  int tasks = 0;
  double trials_per_second = 0;  // of all together
  double cpu_fraction = 0;       // this and the memory: of the hungriest task
  u64 gpu_bytes = 0;
  u64 host_bytes = 0;
  std::string device;
  bool on_gpu = false;
};

// Runs one task of a crowd. Once it is warm, it gives `ready` its device's name, and starts if that
// returns true. It gives `timed` its own figures, and then keeps the device busy for the others
// until it is cancelled, when it returns.
void join_crowd(const ProbeRequest& request, const std::function<bool(const std::string&)>& ready,
                const std::function<void(const Crowd&)>& timed, Observer& observer);

}  // namespace spinseek
