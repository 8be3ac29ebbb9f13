// A plan on disk: DIR/plan.json, and the names of its units and results.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/plan/plan.h"

namespace spinseek {

// With the time on this machine, if its speed is given. The saved file has none.
std::string plan_json(const Plan& plan, const std::optional<DeviceSpeed>& here = std::nullopt);

struct SavedPlan {
  u64 id = 0;
  // Release 0.1.0 wrote none. Its plans are of version 1, and their ids hash the plan itself.
  std::optional<u32> scoring;
  u32 units = 1;
  Depth depth;  // in version 1, with only its window
  std::size_t screened_photons = 0;
  u64 transform_size = 0;
  u64 bands = 0;
  double trials = 0;
};

// Nothing if the folder has no plan. Throws InputError if it has a damaged one.
std::optional<SavedPlan> read_saved_plan(const std::filesystem::path& folder);

// Throws InputError if the folder cannot be made.
void make_folder(const std::filesystem::path& folder);
// Makes the folder. A plan.json that is there stays.
void save_plan(const Plan& plan, const std::filesystem::path& folder);

// Sorted; none if there is no such folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            const char* extension);

std::filesystem::path unit_path(const std::filesystem::path& folder, u32 number);
std::filesystem::path result_path(const std::filesystem::path& folder, u32 number);

}  // namespace spinseek
