// The flags that say where and how work runs. None of them changes a result.
#pragma once

#include <optional>
#include <string>

#include "app/cli/command.h"
#include "app/task/task.h"
#include "kernels/devices.h"

namespace spinseek::cli {

struct RunFlags {
  std::string backend = "auto";
  std::optional<int> device;
  int threads = 0;
  std::string fft = "fused";
  int gpu_memory_megabytes = 0;
  Seconds checkpoint_interval = 60;
  TaskOptions task;
  bool all_gpus = false;  // without --device; the command sets this, and no flag does

  // All of them, under the heading "Where it runs".
  void declare(Flags& flags);
  // Only those that choose the device.
  void declare_device(Flags& flags);

  DeviceChoice device_choice() const;
};

}  // namespace spinseek::cli
