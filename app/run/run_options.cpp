#include "app/run/run_options.h"

#include "base/checks.h"
#include "base/platform.h"

namespace spinseek {

void RunOptions::check() const {
  check_choice("backend", backend, kBackendChoices);
  if (device && *device < 0) throw InputError("`device`: devices are numbered from 0");
  check_between("nthreads", nthreads, 0, kMaxThreads);
  check_choice("fft", fft, kFftChoices);
  check_between("gpu_memory", gpu_memory, 0, kMaxGpuMegabytes);
  check_between("checkpoint_interval", checkpoint_interval, 0, 1e9);
  check_between("sleep_time_fft", sleep_time_fft, -kMaxSleepMicroseconds, kMaxSleepMicroseconds);
  check_between("sleep_time_kern", sleep_time_kern, -kMaxSleepMicroseconds, kMaxSleepMicroseconds);
  check_between("gpu_duty", gpu_duty, kMinDutyPercent, 100);
  check_between("gpu_max_temp", gpu_max_temp, kLowestTemperatureLimit, kNoTemperatureLimit);
  check_between("hang_timeout", hang_timeout, 0, kMaxHangTimeout);
}

unsigned RunOptions::threads() const {
  return nthreads > 0 ? static_cast<unsigned>(nthreads) : platform::usable_cores();
}

DeviceChoice RunOptions::device_choice() const {
  DeviceChoice choice;
  choice.backend = backend;
  choice.number = device;
  choice.fft = fft == "library" ? FftPath::library : FftPath::fused;
  choice.threads = threads();
  choice.memory_limit = static_cast<u64>(gpu_memory) << 20;
  choice.cache_folder = platform::cache_folder();
  return choice;
}

TaskOptions RunOptions::task_options() const {
  return {.pacing = {sleep_time_fft, sleep_time_kern, gpu_duty},
          .hang_timeout = hang_timeout,
          .gpu_max_celsius = gpu_max_temp};
}

}  // namespace spinseek
