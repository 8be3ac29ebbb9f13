// Work units run in turn on one back end of this machine, under an observer.
#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>
#include "app/run/observer.h"
#include "app/run/run_options.h"
#include "base/log.h"
#include "kernels/devices.h"

namespace spinseek {

// A back end that opens on another thread, so that a GPU's driver starts while photons are read.
class OpeningBackend {
 public:
  explicit OpeningBackend(const DeviceChoice& choice);

  // Whether take() would wait for the other thread, as it does for a GPU's driver.
  bool under_way() const;

  // Once only. It logs and throws on the caller's thread, as open_backend would have.
  std::unique_ptr<Backend> take();

 private:
  std::vector<std::pair<log::Severity, std::string>> messages_;
  std::future<std::unique_ptr<Backend>> backend_;  // last, since its end waits for the thread
};

class LocalRun {
 public:
  // The first two open the back end.
  LocalRun(const RunOptions& run, Observer& observer);
  LocalRun(const RunOptions& run, const DeviceChoice& choice, Observer& observer);
  LocalRun(const RunOptions& run, std::unique_ptr<Backend> backend, Observer& observer);
  ~LocalRun();
  LocalRun(const LocalRun&) = delete;
  LocalRun& operator=(const LocalRun&) = delete;

  Backend& backend() { return *backend_; }
  TaskOptions& options() { return options_; }

  // The observer's progress spans the next so many units, of about equal cost. It hears of no
  // others.
  void expect(std::size_t units);

  // Leaves the unit's result at that path, with checkpoints beside it until then. It never
  // replaces the result of another unit. With an empty path it keeps no files. It returns once the
  // device is free: on a GPU, that is before the follow-up, which goes on beside the next unit.
  std::shared_future<TaskOutcome> start(WorkUnit unit, std::filesystem::path result_path = {});
  // These do the same, and then wait for the follow-up too.
  Result run(const WorkUnit& unit, const std::filesystem::path& result_path);
  TaskOutcome run(const WorkUnit& unit);
  // Counts a unit whose result is already at that path.
  void skip(const std::filesystem::path& result_path);

  // How many units may be in their follow-up while another has the device.
  unsigned most_behind() const { return most_behind_; }
  // Closes the device, which takes a while, beside whatever comes next. No unit may start later.
  void close_device();

  // Of all the units that `run` has waited for.
  TaskUsage usage() const { return usage_; }
  std::size_t units_already_done() const { return already_done_; }

 private:
  class Control;

  TaskOutcome run_to_file(const WorkUnit& unit, const std::filesystem::path& result_path,
                          Control& control);
  TaskOutcome wait_for(const std::shared_future<TaskOutcome>& unit);
  void count_unsaved(int more);
  void progress(double fraction_of_unit);
  void unit_done();
  double overall(double fraction_of_unit) const;

  Observer& observer_;
  TaskOptions options_;
  std::unique_ptr<Backend> backend_;
  unsigned threads_;
  unsigned most_behind_;
  Seconds checkpoint_interval_;
  std::atomic<bool> hung_ = false;

  std::size_t units_expected_ = 0;
  std::size_t units_done_ = 0;
  bool unit_reported_ = false;

  TaskUsage usage_;
  std::size_t already_done_ = 0;

  std::mutex mutex_;  // guards the count
  int unsaved_units_ = 0;

  std::future<void> closing_;
  std::deque<std::shared_future<TaskOutcome>> behind_;
};

}  // namespace spinseek
