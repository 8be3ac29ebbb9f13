// spinseek bench: the reference task on the fused path, beside the library recipe on the same
// device.
#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "app/cli/command.h"
#include "app/cli/run_flags.h"
#include "app/plan/request.h"
#include "app/scoring/version1.h"
#include "app/synthetic/reference_task.h"
#include "app/terminal/console.h"
#include "app/terminal/terminal_control.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

struct BenchFlags {
  RunFlags run;
  int photons = static_cast<int>(ReferenceShape{}.photons);
  int log2_cells = static_cast<int>(ReferenceShape{}.log2_cells);
  int f1_count = static_cast<int>(ReferenceShape{}.f1_count);
  int templates = static_cast<int>(ReferenceShape{}.templates);
  bool isolated = false;
  double seconds = 30;
  std::string baseline = "same";
  std::string variant = "auto";
  bool skip_defaults = false;
  bool all_gpus = false;
  bool json = false;
};

struct Timing {
  std::string device;
  u64 trials = 0;
  TaskUsage usage;
  u64 memory_bytes = 0;
  std::string result;
  bool on_gpu = false;

  double microseconds() const { return 1e6 * usage.wall / static_cast<double>(trials); }
  double cpu_fraction() const { return usage.cpu / usage.wall; }
};

// A task ends only when its last result is back, so the device is drained when the clock stops.
Timing time_task(Backend& backend, const TaskOptions& options, const UnitContents& unit) {
  TerminalControl control(1, 0);
  const TaskOutcome outcome = run_task(*make_v1_unit(unit), backend, control, options);
  return {backend.description(), unit.workload.trials(),
          outcome.usage,         backend.runs_unattended() ? backend.memory_used() : 0,
          outcome.result.file,   backend.runs_unattended()};
}

UnitContents shipped_unit(const ReferenceShape& shape) {
  const SearchRequest defaults;
  return planned_reference_unit(shape, defaults.oversample, defaults.band_fraction,
                                defaults.followed);
}

// The whole task if it fits the time, else the largest part that does. The smaller runs that find
// out also warm the device up.
Timing time_path(const DeviceChoice& choice, const TaskOptions& options,
                 const ReferenceShape& whole, double seconds,
                 UnitContents (*make_unit)(const ReferenceShape&) = reference_unit) {
  constexpr u64 kGrowth = 16;
  const std::unique_ptr<Backend> backend = open_backend(choice);
  const u64 all = u64{whole.templates} * whole.f1_count;
  for (u64 trials = 1;;) {
    ReferenceShape part = whole;
    part.f1_count = std::min<u64>(trials, whole.f1_count);
    part.templates = trials / part.f1_count;
    Timing timing = time_task(*backend, options, make_unit(part));
    const auto fit = static_cast<u64>(std::min(1e6 * seconds / timing.microseconds(), 1e18));
    if (trials == all || fit < 2 * trials) return timing;
    trials = fit >= all ? all : std::min({fit, kGrowth * trials, all});
  }
}

nlohmann::json to_json(const Timing& timing) {
  return {{"device", timing.device},
          {"trials", timing.trials},
          {"seconds", timing.usage.wall},
          {"microseconds_per_trial", timing.microseconds()},
          {"cpu_fraction", timing.cpu_fraction()},
          {"gpu_memory_bytes", timing.memory_bytes}};
}

void print_timing(const Timing& timing, u64 all) {
  fmt::print("{}\n  {} of {} trials in {:.3f} s: {:.2f} us a trial, {:.1f}% of a core",
             console::printable(timing.device), timing.trials, all, timing.usage.wall,
             timing.microseconds(), 100 * timing.cpu_fraction());
  if (timing.on_gpu) fmt::print(", {} MiB on the GPU", timing.memory_bytes >> 20);
  fmt::print("\n");
}

int bench(const BenchFlags& flags) {
  const ReferenceShape shape{static_cast<u32>(flags.photons), static_cast<u32>(flags.log2_cells),
                             static_cast<u32>(flags.f1_count), static_cast<u32>(flags.templates),
                             flags.isolated};
  const Workload workload = reference_workload(shape);
  check_limits(workload);
  const u64 pairs = count_pairs(workload.photons, workload.window);
  log::info("Task: {} photons, {} pairs, 2^{} frequencies, {} spin-downs, {} {}", shape.photons,
            pairs, shape.log2_cells, shape.f1_count, shape.templates,
            shape.isolated ? "sky positions" : "orbits");

  TaskOptions options = flags.run.task;
  options.log_pacing = false;
  DeviceChoice choice = flags.run.device_choice();
  choice.variant = flags.variant == "auto" ? "" : flags.variant;
  choice.all_gpus = flags.all_gpus;
  const Timing own = time_path(choice, options, shape, flags.seconds);

  std::optional<Timing> shipped;
  if (!flags.skip_defaults)
    shipped = time_path(choice, options, shape, flags.seconds, shipped_unit);

  std::optional<Timing> library;
  choice.fft = FftPath::library;
  if (flags.baseline != "same") choice.backend = flags.baseline;
  if (flags.baseline == "same" && !own.on_gpu) {
    log::line("The CPU's library recipe needs FFTW, so it is a separate program: cpu_baseline");
  } else if (flags.baseline != "none") {
    library = time_path(choice, options, shape, flags.seconds);
    if (library->trials == own.trials && library->result != own.result) {
      throw MachineError("the two paths gave different results, so the device is probably faulty");
    }
  }

  const double speedup = library ? library->microseconds() / own.microseconds() : 0;
  if (flags.json) {
    const nlohmann::json none;
    const nlohmann::json all{{"speedup", library ? nlohmann::json(speedup) : none},
                             {"cpu_fraction", own.cpu_fraction()},
                             {"task_trials", workload.trials()},
                             {"pairs", pairs},
                             {"fused", to_json(own)},
                             {"defaults", shipped ? to_json(*shipped) : none},
                             {"library", library ? to_json(*library) : none}};
    fmt::print("{}\n", all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
    return 0;
  }
  print_timing(own, workload.trials());
  if (library) {
    print_timing(*library, workload.trials());
    fmt::print("Speed-up: {:.2f}\n", speedup);
  }
  if (shipped) {
    const SearchRequest defaults;
    fmt::print(
        "With a search's defaults, a trial covers {:.0f}% of the band, and {} peaks are followed "
        "up:\n",
        100 * defaults.band_fraction / defaults.oversample, defaults.followed);
    print_timing(*shipped, workload.trials());
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto given = std::make_shared<BenchFlags>();
  flags.bounded("--seconds", given->seconds, 0.001, 86400.0,
                "A path that needs longer for the whole task runs a part of it");
  flags.choice("--baseline", given->baseline, {"same", "cuda", "opencl", "none"},
               "The back end that runs the library recipe");
  flags.choice("--variant", given->variant,
               {"auto", "fp32", "half-storage", "fp16", "tensor-half", "tensor-byte"},
               "The form of a GPU's fused transform, where the card and the task allow it");
  flags.flag("--skip-defaults", given->skip_defaults,
             "Do not also time the task with a search's default settings");
  flags.flag("--all-gpus", given->all_gpus, "Use all GPUs together, as a search does");
  flags.flag("--json", given->json, "Print the figures as JSON");
  flags.group("The task's shape");
  flags.bounded("--photons", given->photons, 100, 150000, "Photons");
  flags.bounded("--log2-cells", given->log2_cells, int{kMinLog2Cells}, int{kMaxLog2Cells},
                "The transform has 2^N frequencies");
  flags.bounded("--f1-steps", given->f1_count, 1, int{kMaxF1Steps}, "Values of f1");
  flags.bounded("--templates", given->templates, 1, 10000000, "Orbits or sky positions");
  flags.flag("--isolated", given->isolated, "Search sky positions rather than orbits");
  given->run.declare(flags);
  return [given] { return bench(*given); };
}

const Command kBench(70, "bench", "Time the reference task beside the library recipe", declare);

}  // namespace
}  // namespace spinseek::cli
