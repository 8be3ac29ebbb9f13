#include "app/bench/app_config.h"

#include <fmt/core.h>

#include <cmath>

#include "app/run/run_options.h"
#include "base/text.h"

namespace spinseek {
namespace {

std::string element(const char* name, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", name, markup_escaped(text));
}

std::string hundredths(double count) { return fmt::format("{:g}", count / 100); }

}  // namespace

std::vector<std::string> volunteer_flags(const RunOptions& run) {
  const RunOptions plain;
  std::vector<std::string> words;
  for (const RunFlag& flag : kRunFlags) {
    // The client assigns the device and its threads.
    if (is_one_of(flag.name, "--backend --device --nthreads")) continue;
    const auto add = [&]<class T>(T RunOptions::*option) {
      if constexpr (!std::is_same_v<T, std::optional<int>>) {
        if (run.*option == plain.*option) return;
        words.insert(words.end(), {flag.name, fmt::format("{}", run.*option)});
      }
    };
    std::visit(add, flag.option);
  }
  return words;
}

double cpus_to_reserve(int tasks, int further) {
  const int cores = 1 + (tasks - 1) / further;
  return static_cast<double>(cores) / tasks;
}

// The client adds up the running tasks' shares. Those of the GPU are rounded down, so that all
// tasks fit, and those of the CPU up, so that they reach the whole cores meant.
std::string format_app_config(const AppConfig& config) {
  const std::string cpus = hundredths(std::ceil(100 * config.cpus_per_task - 1e-9));
  std::string xml = "<app_config>\n";
  if (config.tasks_per_gpu) {
    xml += "  <app>\n    " + element("name", config.app_name) + "    <gpu_versions>\n      " +
           element("gpu_usage", hundredths(std::floor(100.0 / *config.tasks_per_gpu))) + "      " +
           element("cpu_usage", cpus) + "    </gpu_versions>\n  </app>\n";
  }
  if (!config.flags.empty()) {
    std::string command_line;
    for (const std::string& word : config.flags) command_line += " " + word;
    xml += "  <app_version>\n    " + element("app_name", config.app_name) + "    " +
           element("plan_class", config.plan_class);
    if (!config.tasks_per_gpu) xml += "    " + element("avg_ncpus", cpus);
    xml += "    " + element("cmdline", command_line.substr(1)) + "  </app_version>\n";
  }
  return xml + "</app_config>\n";
}

}  // namespace spinseek
