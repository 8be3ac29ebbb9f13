// How a task is told to pause, stop or save, by whoever it runs for.
#pragma once

#include <string>

namespace spinseek {

enum class Request { run, pause, stop };

// Why a task cannot end in the ordinary way.
enum class Emergency {
  slow_to_stop,   // a stop was requested, and the device has not let go
  hang,           // the device hung or was reset, and a new process should resume the task
  hopeless_hang,  // a new process would not help
};

class TaskControl {
 public:
  virtual ~TaskControl() = default;

  // Any thread may ask.
  virtual Request request() = 0;

  // The fraction is never less than at the last call for the same task.
  virtual void progress(double fraction_done) = 0;

  // The rest of the task runs on the host alone.
  virtual void left_device() {}

  virtual bool checkpoint_due() = 0;
  // Starts the wait for the next checkpoint, also after one that could not be written.
  virtual void checkpoint_tried(bool written) = 0;

  // This is called, perhaps by the watchdog's thread, after saving what could be saved. It may end
  // the process; if it returns, the task throws as soon as its own thread is back from the driver.
  virtual void abandon(Emergency emergency, const std::string& reason) = 0;
};

}  // namespace spinseek
