#include "boinc/assignment.h"

#include <algorithm>
#include <optional>

#include "app/task/task.h"
#include "base/log.h"

namespace spinseek::volunteer {
namespace {

// The plan class is not in the init data, and an app_config.xml replaces its flags. So an NVIDIA
// card that is too old for our CUDA code is recognised by trying.
std::vector<std::string> backends_for(const Assignment& assignment, const std::string& asked) {
  std::vector<std::string> possible{"opencl"};
  if (assignment.gpu_type.empty()) possible = {"cpu"};
  if (assignment.gpu_type == "NVIDIA") possible = {"cuda", "opencl"};
  if (asked == "auto") return possible;
  if (asked == "cpu" || std::count(possible.begin(), possible.end(), asked) > 0) return {asked};
  log::warning("ignoring '--backend {}': the client assigned {}", asked,
               assignment.gpu_type.empty() ? "no GPU" : "a GPU of type " + assignment.gpu_type);
  return possible;
}

}  // namespace

std::vector<DeviceChoice> assigned_choices(const Assignment& assignment, DeviceChoice asked) {
  if (asked.threads == 0) {
    asked.threads = static_cast<unsigned>(std::clamp<double>(assignment.cpus, 1, kMaxThreads));
  }
  if (asked.host_memory == 0) asked.host_memory = assignment.memory_bound;
  if (const u64 limit = assignment.memory_limit; limit > 0) {
    asked.host_memory = asked.host_memory > 0 ? std::min(asked.host_memory, limit) : limit;
  }
  if (!assignment.project_folder.empty()) {
    asked.cache_folder = assignment.project_folder / "spinseek_cache";
  }
  // An old client names the GPU only by --device.
  const int number = assignment.gpu_number >= 0 ? assignment.gpu_number : asked.number.value_or(0);
  if (asked.number && *asked.number != number) {
    log::warning("ignoring '--device {}': the client assigned device {}", *asked.number, number);
  }
  std::vector<DeviceChoice> choices;
  for (const std::string& backend : backends_for(assignment, asked.backend)) {
    DeviceChoice choice = asked;
    choice.backend = backend;
    choice.number = backend == "cuda" ? std::optional(number) : std::nullopt;
    if (backend == "cpu") choice.fft = FftPath::fused;  // it has no other
    choices.push_back(choice);
  }
  return choices;
}

}  // namespace spinseek::volunteer
