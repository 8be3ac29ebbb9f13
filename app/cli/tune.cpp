// spinseek tune: how many tasks a device should run at once, as an app_config.xml.
#include <algorithm>
#include <array>
#include <memory>
#include <thread>

#include "app/cli/command.h"
#include "app/cli/tune_config.h"
#include "app/cli/tune_probe.h"
#include "app/scoring/open.h"
#include "app/scoring/version1.h"
#include "app/synthetic/reference_task.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

// Another task costs memory and doubles the wait for each result, so it must gain more than noise.
constexpr double kWorthwhileGain = 1.02;
constexpr double kLeastCpuShare = 0.05;

struct Arguments {
  int max_tasks = 3;
  Seconds seconds = 10;
  int reserve_core_every = 0;
  std::filesystem::path out = "app_config.xml";
  std::string app_name = "spinseek";
  std::optional<std::string> plan_class;
  std::optional<std::filesystem::path> unit;
  bool waiting = false;
  bool worker = false;
  RunFlags run;
};

UnitPtr unit_to_time(const Arguments& arguments) {
  return arguments.unit ? read_work_unit(*arguments.unit) : make_v1_unit(reference_unit());
}

// The modes take turns, so that a card that warms up or a load that passes affects them alike.
void compare_waiting(const Arguments& arguments) {
  constexpr std::array<PacingOptions, 5> kModes{
      {{0, 0}, {}, {-20, kDefaultSleepMicroseconds}, {1000, 1000}, {10000, 2000}}};
  Probe probe(arguments.run, *unit_to_time(arguments), arguments.seconds);
  if (!probe.backend().runs_unattended()) {
    throw InputError("--waiting: only a GPU is waited for, and this is {}",
                     probe.backend().description());
  }
  std::array<Sample, kModes.size()> samples;
  while (samples[0].usage.wall < 0.75 * arguments.seconds) {
    for (std::size_t i = 0; i < kModes.size(); ++i) samples[i] += probe.run(kModes[i]);
  }
  fmt::print("| --sleepTimeFFT | --sleepTimeKern | Trials/s | Speed | CPU, % of a core |\n");
  fmt::print("| ---: | ---: | ---: | ---: | ---: |\n");
  for (std::size_t i = 0; i < kModes.size(); ++i) {
    fmt::print("| {} | {} | {:.1f} | {:.1f}% | {:.2f} |\n", kModes[i].sleep_fft_microseconds,
               kModes[i].sleep_kernel_microseconds, samples[i].trials_per_second(),
               100 * samples[i].trials_per_second() / samples[0].trials_per_second(),
               100 * samples[i].cpu_fraction());
  }
}

// Those that differ from the defaults and belong in a volunteer's <cmdline>.
std::vector<std::string> task_flags(const RunFlags& run) {
  const RunFlags plain;
  std::vector<std::string> words;
  const auto add = [&](const char* name, const auto& value, const auto& usual) {
    if (value != usual) words.insert(words.end(), {name, fmt::format("{}", value)});
  };
  const PacingOptions& pacing = run.task.pacing;
  add("--sleepTimeFFT", pacing.sleep_fft_microseconds, kDefaultSleepMicroseconds);
  add("--sleepTimeKern", pacing.sleep_kernel_microseconds, kDefaultSleepMicroseconds);
  add("--gpu-duty", pacing.duty_percent, plain.task.pacing.duty_percent);
  add("--gpu-memory", run.gpu_memory_megabytes, plain.gpu_memory_megabytes);
  add("--fft", run.fft, plain.fft);
  add("--hang-timeout", run.task.hang_timeout, plain.task.hang_timeout);
  add("--checkpoint-interval", run.checkpoint_interval, plain.checkpoint_interval);
  return words;
}

// Tasks on the CPU divide the cores between them.
int cores(const RunFlags& run) {
  return run.threads > 0 ? run.threads
                         : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}
int threads_each(const RunFlags& run, int tasks) { return std::max(1, cores(run) / tasks); }

std::vector<std::string> worker_command(const Arguments& arguments, int tasks) {
  std::vector<std::string> words = task_flags(arguments.run);
  words.insert(words.begin(), {"tune", "--worker", fmt::format("--seconds={}", arguments.seconds),
                               "--backend=" + arguments.run.backend,
                               fmt::format("--nthreads={}", threads_each(arguments.run, tasks))});
  if (arguments.run.device) words.push_back(fmt::format("--device={}", *arguments.run.device));
  if (arguments.unit) words.push_back("--unit=" + arguments.unit->string());
  return words;
}

Crowd best_crowd(const Arguments& arguments) {
  Crowd best;
  double alone = 0;
  for (int tasks = 1; tasks <= arguments.max_tasks; ++tasks) {
    const std::optional<Crowd> crowd = measure_crowd(tasks, worker_command(arguments, tasks));
    if (!crowd && tasks == 1) throw MachineError("the device did not run even one task");
    if (!crowd) {
      log::warning("{} tasks at once did not run, so no more are tried", tasks);
      break;
    }
    if (tasks == 1) {
      alone = crowd->trials_per_second;
      fmt::print(
          "| Tasks | Trials/s | Speed | CPU a task, % of a core | GPU buffers a task, MiB | "
          "Host memory a task, MiB |\n| ---: | ---: | ---: | ---: | ---: | ---: |\n");
    }
    fmt::print("| {} | {:.1f} | {:.1f}% | {:.2f} | {} | {} |\n", tasks, crowd->trials_per_second,
               100 * crowd->trials_per_second / alone, 100 * crowd->cpu_fraction,
               crowd->on_gpu ? crowd->gpu_bytes >> 20 : 0, crowd->host_bytes >> 20);
    if (crowd->trials_per_second > kWorthwhileGain * best.trials_per_second) best = *crowd;
    if (!crowd->on_gpu && tasks == cores(arguments.run)) break;
  }
  return best;
}

// As config/plan_class_spec.xml names them.
std::string plan_class_of(const Crowd& crowd) {
  const auto names = [&](const char* word) { return crowd.device.find(word) != std::string::npos; };
  if (!crowd.on_gpu) return "mt";
  if (!names("OpenCL")) return "cuda";
  if (names("NVIDIA") || names("GeForce")) return "opencl_nvidia";
  return names("Intel") ? "opencl_intel_gpu" : "opencl_amd";
}

AppConfig config_for(const Crowd& best, const Arguments& arguments) {
  AppConfig config{arguments.app_name, arguments.plan_class.value_or(plan_class_of(best)),
                   std::nullopt, 0, task_flags(arguments.run)};
  if (best.on_gpu) {
    config.tasks_per_gpu = best.tasks;
    config.cpus_per_task = arguments.reserve_core_every > 0
                               ? cpus_to_reserve(best.tasks, arguments.reserve_core_every)
                               : std::clamp(best.cpu_fraction, kLeastCpuShare, 1.0);
  } else {
    const int threads = threads_each(arguments.run, best.tasks);
    config.cpus_per_task = threads;
    config.flags.insert(config.flags.end(), {"--nthreads", std::to_string(threads)});
  }
  return config;
}

// Before the measuring, and because a worker's bad input would pass for a failing device.
void check_input(const Arguments& arguments) {
  arguments.run.device_choice();
  if (arguments.unit) read_work_unit(*arguments.unit);
  check_output_path(arguments.out);
}

int run(const Arguments& arguments) {
  if (arguments.worker) {
    serve_crowd(arguments.run, *unit_to_time(arguments), arguments.seconds);
  } else if (arguments.waiting) {
    compare_waiting(arguments);
  } else {
    check_input(arguments);
    const Crowd best = best_crowd(arguments);
    write_file(arguments.out, format_app_config(config_for(best, arguments)),
               std::filesystem::path(arguments.out) += ".old");
    log::info("wrote {} for {} at a time on {}", arguments.out.string(),
              counted(best.tasks, "task"), best.device);
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.option("--out", arguments->out, "The file to write; one that is there becomes FILE.old");
  flags.bounded("--max-tasks", arguments->max_tasks, 1, 16, "Try from 1 to this many at once");
  flags.bounded("--seconds", arguments->seconds, 0.05, 3600.0, "The length of each measurement");
  flags.bounded("--reserve-core-every", arguments->reserve_core_every, 0, 16,
                "Reserve a core for a GPU's first task and another for every N further tasks; 0 "
                "for only what they were seen to use");
  flags.option("--app-name", arguments->app_name, "What the project calls the application");
  flags.option("--plan-class", arguments->plan_class,
               "The app version that the flags are for; default: by the device");
  flags.option("--unit", arguments->unit, "Time this work unit, not the reference task");
  flags.flag("--waiting", arguments->waiting,
             "Instead compare the ways of waiting for the GPU, and write no file");
  arguments->run.declare(flags);
  flags.group("");  // which hides what follows
  flags.flag("--worker", arguments->worker, "Be one of the tasks that another 'tune' is timing");
  return [arguments] { return run(*arguments); };
}

const Command command(95, "tune", "Measure tasks side by side, and write an app_config.xml",
                      declare);

}  // namespace
}  // namespace spinseek::cli
