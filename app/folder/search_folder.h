// The files of a search that runs here. A long one keeps its plan and its first unit, and makes the
// other units in memory.
#pragma once

#include <filesystem>
#include <optional>

#include "app/folder/plan_file.h"

namespace spinseek {

class SearchFolder {
 public:
  // Saves the plan, which must outlive this.
  SearchFolder(std::filesystem::path folder, const Plan& plan);

  // The one in the folder, if that is whole.
  WorkUnit unit(u32 number) const;
  std::filesystem::path result_path(u32 number) const;

 private:
  std::filesystem::path folder_;
  const Plan& plan_;
  bool keeps_all_units_;
  // Unlike `plan_`, it gives the same bytes to a machine with another libm.
  std::optional<PlanFile> saved_;
};

}  // namespace spinseek
