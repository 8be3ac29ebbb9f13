// From what the client assigned and what the volunteer asked, to the devices that a task may open.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/devices.h"

namespace spinseek::volunteer {

// From the client's init_data.xml.
struct Assignment {
  std::string gpu_type;  // empty for a CPU task
  int gpu_number = -1;   // among the GPUs of that type
  double cpus = 1;
  std::filesystem::path project_folder{};
  u64 memory_bound = 0;  // the bytes that the scheduler was told of, or 0
  u64 memory_limit = 0;  // the bytes at which the client aborts a task, or 0
};

// In the order to try them. An OpenCL choice has no number, because the client counts devices
// differently: the caller asks BOINC which one is meant. Warns of flags that it overrules.
std::vector<DeviceChoice> assigned_choices(const Assignment& assignment, DeviceChoice asked);

}  // namespace spinseek::volunteer
