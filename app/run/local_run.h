// Work units run in turn on one back end of this machine, under an observer.
#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <memory>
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

class LocalRun final : private TaskControl {
 public:
  // The first two open the back end.
  LocalRun(const RunOptions& run, Observer& observer);
  LocalRun(const RunOptions& run, const DeviceChoice& choice, Observer& observer);
  LocalRun(const RunOptions& run, std::unique_ptr<Backend> backend, Observer& observer);
  ~LocalRun() override;
  LocalRun(const LocalRun&) = delete;
  LocalRun& operator=(const LocalRun&) = delete;

  Backend& backend() { return *backend_; }
  TaskOptions& options() { return options_; }

  // The observer's progress spans the next so many units, of about equal cost. It hears of no
  // others.
  void expect(std::size_t units);

  // Leaves the unit's result at that path, with checkpoints beside it until then. It never
  // replaces the result of another unit.
  Result run(const WorkUnit& unit, const std::filesystem::path& result_path);
  // Runs a unit without files.
  TaskOutcome run(const WorkUnit& unit);
  // Counts a unit whose result is already at that path.
  void skip(const std::filesystem::path& result_path);

  // These count all the units so far.
  TaskUsage usage() const { return usage_; }
  std::size_t units_already_done() const { return already_done_; }

 private:
  TaskOutcome run_one(const WorkUnit& unit, const std::filesystem::path& checkpoint);
  void unit_done();
  double overall(double fraction_of_unit) const;

  Request request() override;
  void progress(double fraction_done) override;
  bool checkpoint_due() override;
  void checkpoint_tried(bool written) override;
  void abandon(Emergency emergency, const std::string& reason) override;

  Observer& observer_;
  TaskOptions options_;
  std::unique_ptr<Backend> backend_;
  std::atomic<bool> hung_ = false;

  Seconds checkpoint_interval_;
  Seconds last_checkpoint_ = 0;

  std::size_t units_expected_ = 0;
  std::size_t units_done_ = 0;
  bool unit_reported_ = false;

  TaskUsage usage_;
  std::size_t already_done_ = 0;
};

}  // namespace spinseek
