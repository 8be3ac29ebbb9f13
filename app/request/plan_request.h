// A whole search, to plan or to run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/request/box_request.h"
#include "app/request/photon_input.h"
#include "app/run/run_options.h"

namespace spinseek {

inline constexpr std::string_view kThisDevice = "this";

// The cost model of a named device. This machine has none, since it is timed.
std::optional<DeviceSpeed> model_named(std::string_view device);

// A new field that bears on the plan also goes into app/request/search_id.cpp.
struct PlanRequest {
  PhotonInput photons;
  BoxRequest box;
  // Choose the most sensitive search that takes this long on `budget_device`. By default it is
  // kDefaultCoreSeconds of a CPU core.
  std::optional<Seconds> budget;
  std::optional<std::string> budget_device;  // h100, cpu-core, or by default this

  std::optional<int> units;          // at least so many; by default 1, or more with time to spare
  std::optional<Seconds> unit_time;  // or so many that each takes this long on `unit_device`
  std::string unit_device{kH100.name};  // or cpu-core, this

  // The search's folder. The same request resumes from it. Without one, nothing is written.
  std::optional<std::filesystem::path> out;
  bool lazy = false;  // plan() then writes no units
  RunOptions run;

  // Finds what is wrong without opening a file.
  void check() const;

  bool chooses_units() const { return !units && !unit_time && (budget || !box.depth.window); }
  u32 least_units() const { return static_cast<u32>(units.value_or(1)); }
  bool sizes_units_here() const { return unit_time && unit_device == kThisDevice; }
  // The speed of the device that the budget is for, unless that is this machine.
  std::optional<DeviceSpeed> budget_model() const;
  // Every file that the search reads.
  std::vector<std::filesystem::path> inputs() const;
};

}  // namespace spinseek
