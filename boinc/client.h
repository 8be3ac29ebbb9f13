// The BOINC client as a task's control: the one file that calls BOINC's API.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/task/task_control.h"
#include "base/clock.h"
#include "boinc/assignment.h"

namespace spinseek::volunteer {

// Whether this is a slot of the client's, which can be asked before a Client exists.
bool in_slot();

class Client final : public TaskControl {
 public:
  // Starts the API, which takes over stderr. Without an interval, the client says when to save.
  explicit Client(std::optional<Seconds> checkpoint_interval);

  // Nothing when standalone.
  const std::optional<Assignment>& assignment() const { return assignment_; }
  // The volunteer's choices on the project's site, as flags.
  const std::vector<std::string>& preferences() const { return preferences_; }
  // Names the assigned GPU in an OpenCL choice. Throws DeviceUnavailable.
  void find_opencl_device(DeviceChoice& choice) const;
  std::filesystem::path resolve(const char* logical_name) const;

  Request request() override;
  void progress(double fraction_done) override;
  bool checkpoint_due() override;
  void checkpoint_tried(bool written) override;
  void abandon(Emergency emergency, const std::string& reason) override;

  // The three ways out. None runs destructors or exit handlers, which could wait for a hung GPU.
  [[noreturn]] void finish(int status, const std::string& reason = "") const;
  [[noreturn]] void leave_as_asked(const std::string& message) const;
  [[noreturn]] void retry_later(int seconds, const std::string& reason) const;

 private:
  std::optional<Assignment> assignment_;
  std::vector<std::string> preferences_;
  std::optional<Seconds> checkpoint_interval_;
  Seconds next_checkpoint_;
};

}  // namespace spinseek::volunteer
