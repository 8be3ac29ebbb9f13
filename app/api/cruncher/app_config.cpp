#include "app/api/cruncher/app_config.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace spinseek::api {
namespace {

std::string element(const char* name, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", name, markup_escaped(text));
}

std::string hundredths(double count) { return fmt::format("{:g}", count / 100); }

}  // namespace

std::vector<std::string> volunteer_flags(const RunOptions& run) {
  const RunOptions plain;
  std::vector<std::string> words;
  const auto add = [&](const char* name, auto option) {
    if (run.*option != plain.*option)
      words.insert(words.end(), {name, fmt::format("{}", run.*option)});
  };
  add("--sleepTimeFFT", &RunOptions::sleep_time_fft);
  add("--sleepTimeKern", &RunOptions::sleep_time_kern);
  add("--gpu-duty", &RunOptions::gpu_duty);
  add("--gpu-max-temp", &RunOptions::gpu_max_temp);
  add("--gpu-memory", &RunOptions::gpu_memory);
  add("--fft", &RunOptions::fft);
  add("--hang-timeout", &RunOptions::hang_timeout);
  add("--checkpoint-interval", &RunOptions::checkpoint_interval);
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

}  // namespace spinseek::api
