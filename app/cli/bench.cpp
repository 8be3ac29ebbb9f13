// spinseek bench: the reference task on the fused path, beside the library recipe on the same
// device.
#include "app/api/cruncher/bench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/terminal/console.h"
#include "app/version/version.h"
#include "base/error.h"
#include "base/outputs.h"

namespace spinseek::cli {
namespace {

using api::Timing;

nlohmann::json to_json(const Timing& timing) {
  return {{"device", timing.device},
          {"variant", timing.variant.empty() ? nlohmann::json() : nlohmann::json(timing.variant)},
          {"trials", timing.trials},
          {"seconds", timing.usage.wall},
          {"microseconds_per_trial", timing.microseconds()},
          {"cpu_fraction", timing.cpu_fraction()},
          {"gpu_memory_bytes", timing.memory_bytes}};
}

nlohmann::json to_json(const std::vector<api::SearchTiming>& searches) {
  nlohmann::json all;
  for (const auto& [kind, whole, stages] : searches) {
    nlohmann::json& one = all[kind] = to_json(whole);
    for (const auto& stage : stages) {
      one["stages"][stage.name] = {{"share", stage.seconds / whole.usage.wall},
                                   {"floor", stage.floor_seconds / whole.usage.wall}};
    }
  }
  return all;
}

void print_timing(const Timing& timing, u64 all) {
  fmt::print("{}\n  {} of {} trials in {:.3f} s: {:.2f} us a trial, {:.1f}% of a core",
             console::printable(timing.device), timing.trials, all, timing.usage.wall,
             timing.microseconds(), 100 * timing.cpu_fraction());
  if (!timing.variant.empty()) fmt::print(", {}", timing.variant);
  if (timing.on_gpu) fmt::print(", {} MiB on the GPU", timing.memory_bytes >> 20);
  fmt::print("\n");
}

void print_times_json(const api::Benchmark& times) {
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
      {"searches", to_json(times.searches)},
      {"library", library ? to_json(*library) : none}};
  fmt::print("{}\n", all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_times(const api::Benchmark& times) {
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
  for (const auto& [kind, whole, stages] : times.searches) {
    fmt::print("A whole deep search, {}:\n", kind);
    print_timing(whole, times.task_trials);
    for (const auto& stage : stages) {
      fmt::print("  {:<10}{:>4.0f}% of that time, over a floor of {:.0f}%\n", stage.name,
                 100 * stage.seconds / whole.usage.wall,
                 100 * stage.floor_seconds / whole.usage.wall);
    }
  }
}

std::string report_row(const std::string& label, const api::Timing& timing) {
  return fmt::format("{:<24}{:>12.2f}{:>13.1f}{:>8}\n", label, timing.microseconds(),
                     100 * timing.cpu_fraction(), timing.memory_bytes >> 20);
}

// The text names the program, the device and its driver, and no person, machine, path or date.
std::string bench_report(const api::BenchRequest& request, const api::Benchmark& times) {
  std::string text = fmt::format("spinseek {}\nDevice: {}\n", version_number(), times.fused.device);
  if (!times.fused.driver.empty()) text += fmt::format("Driver: {}\n", times.fused.driver);
  text += fmt::format("Task: {} pairs, 2^{} frequencies, {} spin-downs, {} templates\n\n",
                      times.pairs, request.log2_cells, request.f1_steps, request.templates);

  text += fmt::format("{:<24}{:>12}{:>13}{:>8}\n", "", "us a trial", "% of a core", "GPU MiB");
  const std::string& chosen = times.fused.variant;
  text += report_row(chosen.empty() ? "whole task" : "chosen: " + chosen, times.fused);
  for (const api::Timing& timing : times.variants) text += report_row(timing.variant, timing);
  for (const api::SearchTiming& search : times.searches)
    text += report_row(search.kind + " search", search.whole);
  if (times.library) text += report_row("library recipe", *times.library);

  if (times.selftest) {
    text += fmt::format("\nSelf-test: {} {} checks\n",
                        times.selftest->passed() ? "passed" : "FAILED some of",
                        times.selftest->checks.size());
    for (const api::SelfTest::Check& check : times.selftest->checks) {
      if (!check.passed) text += fmt::format("  {}: {}\n", check.name, check.seen);
    }
  }
  return text;
}

struct BenchCommand {
  api::BenchRequest request;
  std::optional<std::filesystem::path> report;
  bool json = false;

  void declare(Flags& flags) {
    flags.option("--seconds", request.seconds,
                 "A path that needs longer for the whole task runs a part of it");
    flags.choice("--baseline", request.baseline, "same|cuda|opencl|none",
                 "The back end that runs the library recipe");
    flags.choice(
        "--variant", request.variant, fmt::format("auto|{}", fmt::join(kVariantNames, "|")),
        "The form of a GPU's fused transform; refused if the card or the task cannot use it");
    flags.option("--report", report,
                 "Also time each variant and run selftest, and write a summary that can be posted");
    flags.flag("--skip-defaults", request.skip_defaults,
               "Do not also time the task with a search's default settings");
    flags.flag("--skip-searches", request.skip_searches,
               "Do not also time a whole isolated search and a whole binary one");
    flags.flag("--all-gpus", request.all_gpus, "Use all GPUs together, as a search does");
    flags.flag("--json", json, "Print the figures as JSON");
    flags.group("The task's shape");
    flags.option("--photons", request.photons, "Photons");
    flags.option("--log2-cells", request.log2_cells, "The transform has 2^N frequencies");
    flags.option("--f1-steps", request.f1_steps, "Values of f1");
    flags.option("--templates", request.templates, "Orbits or sky positions");
    flags.flag("--isolated", request.isolated, "Search sky positions rather than orbits");
    declare_run(flags, request.run);
  }

  int run() {
    TerminalObserver terminal;
    request.survey_card = report.has_value();
    check_outputs({{report, ".md .txt"}});
    const api::Benchmark times = api::bench(request, terminal);
    (json ? print_times_json : print_times)(times);
    if (report) write_output(*report, bench_report(request, times));
    if (times.selftest && !times.selftest->passed()) {
      throw MachineError("{} gave wrong answers; do not search with it", times.selftest->device);
    }
    return 0;
  }
};

const Command<BenchCommand> kBenchCommand(
    70, "bench", "Time the reference task beside the library recipe, and whole searches");

}  // namespace
}  // namespace spinseek::cli
