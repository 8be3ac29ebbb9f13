// Where and how work runs. Nothing here changes a result.
#pragma once

#include <optional>
#include <string>

#include "app/task/task.h"
#include "kernels/device_choice.h"

namespace spinseek {

struct RunOptions {
  std::string backend = "auto";  // or cuda, opencl, cpu
  std::optional<int> device;
  int nthreads = 0;           // 0 for one a core
  std::string fft = "fused";  // or library
  int gpu_memory = 0;         // MiB; 0 for no limit

  Seconds checkpoint_interval = 60;
  // As in PacingOptions and TaskOptions.
  int sleep_time_fft = kDefaultSleepMicroseconds;
  int sleep_time_kern = kDefaultSleepMicroseconds;
  int gpu_duty = PacingOptions{}.duty_percent;
  int gpu_max_temp = kNoTemperatureLimit;  // Celsius
  Seconds hang_timeout = kDefaultHangTimeout;

  void check() const;

  DeviceChoice device_choice() const;
  TaskOptions task_options() const;
};

}  // namespace spinseek
