// The measuring side of `tune`: a task of a chosen length, run over and over.
#pragma once

#include <atomic>
#include <memory>

#include "app/cli/run_flags.h"

namespace spinseek::cli {

struct Sample {
  double trials = 0;
  TaskUsage usage;

  void operator+=(const Sample& other);
  double trials_per_second() const { return trials / usage.wall; }
  double cpu_fraction() const { return usage.cpu / usage.wall; }
};

class Probe final : public TaskControl {
 public:
  // Opens the device, warms it up, and cuts the unit down until it takes at most about `duration`.
  Probe(const RunFlags& flags, const WorkUnit& unit, Seconds duration);

  // One task, without its start-up. Throws Stopped after stop().
  Sample run(const PacingOptions& pacing);
  // From any thread.
  void stop() { stopped_ = true; }

  const Backend& backend() const { return *backend_; }

  Request request() override { return stopped_ ? Request::stop : Request::run; }
  void progress(double /*fraction_done*/) override {}
  bool checkpoint_due() override { return false; }
  void checkpoint_tried(bool /*written*/) override {}
  void abandon(Emergency emergency, const std::string& reason) override;

 private:
  std::unique_ptr<Backend> backend_;
  TaskOptions options_;
  UnitPtr unit_;
  std::atomic<bool> stopped_ = false;
};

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

// Runs this program with those arguments, which must lead to serve_crowd. Nothing if a task failed.
std::optional<Crowd> measure_crowd(int tasks, const std::vector<std::string>& arguments);

// One member of a crowd. It talks to measure_crowd through its standard input and output.
void serve_crowd(const RunFlags& flags, const WorkUnit& unit, Seconds duration);

}  // namespace spinseek::cli
