// A plan on disk: DIR/plan.json, and the names of its units and results.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/plan/plan.h"

namespace spinseek {

// With the time on this machine, if its speed is given. The saved file has none.
std::string plan_json(const Plan& plan, const std::optional<DeviceSpeed>& here = std::nullopt);

struct SavedPlan {
  u64 id = 0;
  u64 units = 1;
  double window_seconds = 0;
  std::size_t screened_photons = 0;
};

// Nothing if the folder has no plan. Throws InputError if it has a damaged one.
std::optional<SavedPlan> read_saved_plan(const std::filesystem::path& folder);

// These throw InputError if the folder cannot be made, or holds the plan of another search.
void make_folder(const std::filesystem::path& folder);
void save_plan(const Plan& plan, const std::filesystem::path& folder);

std::filesystem::path unit_path(const std::filesystem::path& folder, u32 number);
std::filesystem::path result_path(const std::filesystem::path& folder, u32 number);

}  // namespace spinseek
