// DIR/plan.bin: all that making a plan's units takes, so that neither the photon files nor the
// planner are needed again.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/plan/plan.h"

namespace spinseek {

std::string format_plan_file(const Plan& plan);

class PlanFile {
 public:
  // Throws InputError.
  explicit PlanFile(std::string_view file);

  const SearchInfo& search() const { return first_.search; }
  const WorkUnit& first_unit() const { return first_; }
  // As it was written when the plan was made, whatever zlib is here.
  const std::string& first_unit_file() const { return first_file_; }

  WorkUnit unit(u32 number) const { return plan_.unit(number); }
  // How that unit differs from the first. Only for scoring version 2.
  std::string job_file(u32 number) const;

 private:
  struct Contents;
  explicit PlanFile(Contents contents);

  std::string first_file_;
  WorkUnit first_;
  PlanParts plan_;
};

std::filesystem::path plan_file_path(const std::filesystem::path& folder);
bool has_plan_file(const std::filesystem::path& folder);
// Throws InputError, naming the file.
PlanFile read_plan_file(const std::filesystem::path& folder);
// The one in the folder, if it is whole and of this plan. Else it is made and written there.
PlanFile stored_plan(const std::filesystem::path& folder, const Plan& plan);

}  // namespace spinseek
