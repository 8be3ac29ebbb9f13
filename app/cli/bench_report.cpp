#include "app/cli/bench_report.h"

#include <fmt/core.h>

#include "app/version/version.h"

namespace spinseek::cli {
namespace {

std::string report_row(const std::string& label, const api::Timing& timing) {
  return fmt::format("{:<24}{:>12.2f}{:>13.1f}{:>8}\n", label, timing.microseconds(),
                     100 * timing.cpu_fraction(), timing.memory_bytes >> 20);
}

}  // namespace

std::string bench_report(const api::BenchRequest& request, const api::Benchmark& times) {
  std::string text = fmt::format("spinseek {}\nDevice: {}\n", version_number(), times.fused.device);
  if (!times.fused.driver.empty()) text += fmt::format("Driver: {}\n", times.fused.driver);
  text += fmt::format("Task: {} pairs, 2^{} frequencies, {} spin-downs, {} templates\n\n",
                      times.pairs, request.log2_cells, request.f1_steps, request.templates);

  text += fmt::format("{:<24}{:>12}{:>13}{:>8}\n", "", "us a trial", "% of a core", "GPU MiB");
  const std::string& chosen = times.fused.variant;
  text += report_row(chosen.empty() ? "whole task" : "chosen: " + chosen, times.fused);
  for (const api::Timing& timing : times.variants) text += report_row(timing.variant, timing);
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

}  // namespace spinseek::cli
