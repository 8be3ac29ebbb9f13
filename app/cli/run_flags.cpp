#include "app/cli/run_flags.h"

namespace spinseek::cli {

void declare_device(Flags& flags, RunOptions& run) {
  flags.group("Where it runs");
  flags.choice("--backend", run.backend, {"auto", "cuda", "opencl", "cpu"},
               "auto takes the first of CUDA, OpenCL and the CPU that has a device");
  flags.option("--device", run.device, "The device's number, as 'spinseek devices' lists it");
  flags.option("--nthreads", run.nthreads, "CPU threads; 0 for one a core");
  flags.choice("--fft", run.fft, {"fused", "library"}, "Our own transform, or cuFFT's or clFFT's");
  flags.option("--gpu-memory", run.gpu_memory,
               "The most GPU memory to use for buffers, in MiB; 0 for no limit");
}

void declare_run(Flags& flags, RunOptions& run) {
  declare_device(flags, run);
  flags.option("--checkpoint-interval", run.checkpoint_interval,
               "Seconds between checkpoints; 0 for one after every job");
  flags.option("--sleepTimeFFT", run.sleep_time_fft,
               "Waiting for the GPU's transforms: N > 0 sleeps N microseconds between looks, "
               "N < 0 tunes the sleep and wakes |N| microseconds early, 0 leaves it to the driver");
  flags.option("--sleepTimeKern", run.sleep_time_kern, "The same for all other kernels");
  flags.option("--gpu-duty", run.gpu_duty, "The percentage of the time that the GPU may be busy");
  flags.option("--gpu-max-temp", run.gpu_max_temp,
               "Pause while the GPU is this hot, in Celsius; 120 for no limit");
  flags.option("--hang-timeout", run.hang_timeout,
               "The least seconds before a GPU job counts as hung; 0 for never");
}

}  // namespace spinseek::cli
