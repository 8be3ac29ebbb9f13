// spinseek bench: the reference task on the fused path, beside the library recipe on the same
// device.
#include "app/api/cruncher/bench.h"

#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/bench_report.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/terminal/console.h"
#include "base/error.h"
#include "base/outputs.h"

namespace spinseek::cli {
namespace {

using api::Timing;

struct BenchFlags : api::BenchRequest {
  bool json = false;
  std::optional<std::filesystem::path> report;
};

nlohmann::json to_json(const Timing& timing) {
  return {{"device", timing.device},
          {"variant", timing.variant.empty() ? nlohmann::json() : nlohmann::json(timing.variant)},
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
  if (!timing.variant.empty()) fmt::print(", {}", timing.variant);
  if (timing.on_gpu) fmt::print(", {} MiB on the GPU", timing.memory_bytes >> 20);
  fmt::print("\n");
}

void print_json(const api::Benchmark& times) {
  const nlohmann::json none;
  const auto& library = times.library;
  const nlohmann::json all{
      {"speedup",
       library ? nlohmann::json(library->microseconds() / times.fused.microseconds()) : none},
      {"cpu_fraction", times.fused.cpu_fraction()},
      {"task_trials", times.task_trials},
      {"pairs", times.pairs},
      {"fused", to_json(times.fused)},
      {"defaults", times.defaults ? to_json(*times.defaults) : none},
      {"library", library ? to_json(*library) : none}};
  fmt::print("{}\n", all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_table(const api::Benchmark& times) {
  print_timing(times.fused, times.task_trials);
  if (times.library) {
    print_timing(*times.library, times.task_trials);
    fmt::print("Speed-up: {:.2f}\n", times.library->microseconds() / times.fused.microseconds());
  }
  if (times.defaults) {
    fmt::print(
        "With a search's defaults, a trial covers {:.0f}% of the band, and {} peaks are followed "
        "up:\n",
        100 * times.default_band_covered, times.default_followed);
    print_timing(*times.defaults, times.task_trials);
  }
}

int run(BenchFlags flags) {
  TerminalObserver terminal;
  flags.survey_card = flags.report.has_value();
  check_outputs({{flags.report, ".md .txt"}});
  const api::Benchmark times = api::bench(flags, terminal);
  (flags.json ? print_json : print_table)(times);
  if (flags.report) write_output(*flags.report, bench_report(flags, times));
  if (times.selftest && !times.selftest->passed()) {
    throw MachineError("{} gave wrong answers; do not search with it", times.selftest->device);
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto given = std::make_shared<BenchFlags>();
  flags.option("--seconds", given->seconds,
               "A path that needs longer for the whole task runs a part of it");
  flags.choice("--baseline", given->baseline, {"same", "cuda", "opencl", "none"},
               "The back end that runs the library recipe");
  std::vector<std::string> variants{"auto"};
  variants.insert(variants.end(), kVariantNames.begin(), kVariantNames.end());
  flags.choice(
      "--variant", given->variant, variants,
      "The form of a GPU's fused transform; refused if the card or the task cannot use it");
  flags.option("--report", given->report,
               "Also time each variant and run selftest, and write a summary that can be posted");
  flags.flag("--skip-defaults", given->skip_defaults,
             "Do not also time the task with a search's default settings");
  flags.flag("--all-gpus", given->all_gpus, "Use all GPUs together, as a search does");
  flags.flag("--json", given->json, "Print the figures as JSON");
  flags.group("The task's shape");
  flags.option("--photons", given->photons, "Photons");
  flags.option("--log2-cells", given->log2_cells, "The transform has 2^N frequencies");
  flags.option("--f1-steps", given->f1_steps, "Values of f1");
  flags.option("--templates", given->templates, "Orbits or sky positions");
  flags.flag("--isolated", given->isolated, "Search sky positions rather than orbits");
  declare_run(flags, given->run);
  return [given] { return run(*given); };
}

const Command kBench(70, "bench", "Time the reference task beside the library recipe", declare);

}  // namespace
}  // namespace spinseek::cli
