#include "app/cli/run_flags.h"

#include "base/error.h"
#include "base/platform.h"

namespace spinseek::cli {

void RunFlags::declare_device(Flags& flags) {
  flags.group("Where it runs");
  flags.choice("--backend", backend, {"auto", "cuda", "opencl", "cpu"},
               "auto takes the first of CUDA, OpenCL and the CPU that has a device");
  flags.option("--device", device, "The device's number, as 'spinseek devices' lists it");
  flags.bounded("--nthreads", threads, 0, kMaxThreads, "CPU threads; 0 for one a core");
  flags.choice("--fft", fft, {"fused", "library"}, "Our own transform, or cuFFT's or clFFT's");
  flags.bounded("--gpu-memory", gpu_memory_megabytes, 0, kMaxGpuMegabytes,
                "The most GPU memory to use for buffers, in MiB; 0 for no limit");
}

void RunFlags::declare(Flags& flags) {
  declare_device(flags);
  flags.bounded("--checkpoint-interval", checkpoint_interval, 0.0, 1e9,
                "Seconds between checkpoints; 0 for one after every job");
  flags.bounded(
      "--sleepTimeFFT", task.pacing.sleep_fft_microseconds, -kMaxSleepMicroseconds,
      kMaxSleepMicroseconds,
      "Waiting for the GPU's transforms: N > 0 sleeps N microseconds between looks, "
      "N < 0 tunes the sleep and wakes |N| microseconds early, 0 leaves it to the driver");
  flags.bounded("--sleepTimeKern", task.pacing.sleep_kernel_microseconds, -kMaxSleepMicroseconds,
                kMaxSleepMicroseconds, "The same for all other kernels");
  flags.bounded("--gpu-duty", task.pacing.duty_percent, kMinDutyPercent, 100,
                "The percentage of the time that the GPU may be busy");
  flags.bounded("--hang-timeout", task.hang_timeout, 0.0, kMaxHangTimeout,
                "The least seconds before a GPU job counts as hung; 0 for never");
}

DeviceChoice RunFlags::device_choice() const {
  if (device && *device < 0) throw InputError("--device: devices are numbered from 0");
  DeviceChoice choice;
  choice.backend = backend;
  choice.number = device;
  choice.all_gpus = all_gpus;
  choice.fft = fft == "library" ? FftPath::library : FftPath::fused;
  choice.threads = static_cast<unsigned>(threads);
  choice.memory_limit = static_cast<u64>(gpu_memory_megabytes) << 20;
  choice.cache_folder = platform::cache_folder();
  return choice;
}

}  // namespace spinseek::cli
