// The app_config.xml that `tune` writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spinseek::cli {

struct AppConfig {
  std::string app_name;
  std::string plan_class;
  std::optional<int> tasks_per_gpu;  // nothing for the CPU's app version
  double cpus_per_task = 0;
  std::vector<std::string> flags;
};

// The share of a core for each task that makes BOINC set aside one core for the first task and one
// more for every `further` tasks after it.
double cpus_to_reserve(int tasks, int further);

std::string format_app_config(const AppConfig& config);

}  // namespace spinseek::cli
