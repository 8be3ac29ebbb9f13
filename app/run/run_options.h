// Where and how work runs. Nothing here changes a result.
#pragma once

#include <optional>
#include <string>

#include "app/task/task.h"
#include "kernels/device_choice.h"

namespace spinseek {

inline constexpr const char* kBackendChoices = "auto|cuda|opencl|cpu";
inline constexpr const char* kFftChoices = "fused|library";

struct RunOptions {
  std::string backend = "auto";
  std::optional<int> device;
  int nthreads = 0;  // 0 for one a core
  std::string fft = "fused";
  int gpu_memory = 0;  // MiB; 0 for no limit

  Seconds checkpoint_interval = 60;
  // PacingOptions and TaskOptions explain these.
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
