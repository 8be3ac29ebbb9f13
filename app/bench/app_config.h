// Our entries in a volunteer's app_config.xml.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/run/run_options.h"

namespace spinseek {

struct AppConfig {
  std::string app_name;
  std::string plan_class;
  std::optional<int> tasks_per_gpu;  // nothing for the CPU's app version
  double cpus_per_task = 0;
  std::vector<std::string> flags;
};

// The options that differ from the defaults and belong in a volunteer's <cmdline>.
std::vector<std::string> volunteer_flags(const RunOptions& run);

// The share of a core for each task that makes BOINC set aside one core for the first task and one
// more for every `further` tasks after it.
double cpus_to_reserve(int tasks, int further);

// Returns the text of a volunteer's file with these settings in it, and all else as it was. Text
// without any <app_config> counts as empty. Throws InputError if its elements cannot be told apart.
std::string edit_app_config(std::string_view text, const AppConfig& config);

}  // namespace spinseek
