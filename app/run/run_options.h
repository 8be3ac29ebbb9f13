// Where and how work runs. Nothing here changes a result. The command line, the volunteer's
// executable and the app_config.xml that `tune` writes all take their flags from the table here.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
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

  unsigned threads() const;
  DeviceChoice device_choice() const;
  TaskOptions task_options() const;
};

struct RunFlag {
  const char* name;
  std::variant<std::string RunOptions::*, int RunOptions::*, std::optional<int> RunOptions::*,
               double RunOptions::*>
      option;
  const char* help;
  const char* choices = nullptr;  // like "a|b", for an option that is text
};

// The first so many choose the device. The others say how a task runs on it.
inline constexpr std::size_t kDeviceFlags = 5;

inline constexpr std::array<RunFlag, 11> kRunFlags{{
    {"--backend", &RunOptions::backend,
     "auto takes the first of CUDA, OpenCL and the CPU that has a device", kBackendChoices},
    {"--device", &RunOptions::device, "The device's number, as 'spinseek devices' lists it"},
    {"--nthreads", &RunOptions::nthreads,
     "CPU threads, also beside a GPU; 0 for one for each core that the process was given"},
    {"--fft", &RunOptions::fft, "Our own transform, or cuFFT's or clFFT's", kFftChoices},
    {"--gpu-memory", &RunOptions::gpu_memory,
     "The most GPU memory to use for buffers, in MiB; 0 for no limit"},
    {"--checkpoint-interval", &RunOptions::checkpoint_interval,
     "Seconds between checkpoints; 0 for one after every job"},
    {"--sleepTimeFFT", &RunOptions::sleep_time_fft,
     "Waiting for the GPU's transforms: N > 0 sleeps N microseconds between looks, "
     "N < 0 tunes the sleep and wakes |N| microseconds early, 0 leaves it to the driver"},
    {"--sleepTimeKern", &RunOptions::sleep_time_kern, "The same for all other kernels"},
    {"--gpu-duty", &RunOptions::gpu_duty, "The percentage of the time that the GPU may be busy"},
    {"--gpu-max-temp", &RunOptions::gpu_max_temp,
     "Pause while the GPU is this hot, in Celsius; 120 for no limit"},
    {"--hang-timeout", &RunOptions::hang_timeout,
     "The least seconds before a GPU job counts as hung; 0 for never"},
}};

}  // namespace spinseek
