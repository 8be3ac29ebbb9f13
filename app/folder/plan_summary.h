// plan.json: what a plan is, for people, for scripts and for resuming. docs/formats.md has its
// keys.
#pragma once

#include <string>
#include <string_view>

#include "app/plan/plan.h"

namespace spinseek {

struct PlanSummary {
  u64 id = 0;
  u32 scoring = 0;
  u32 units = 0;
  GivenDepth depth;  // A plan of an earlier scoring may lack some of the settings.
  std::string json;  // the whole file
};

PlanSummary summary_of(const Plan& plan);

// Throws InputError.
PlanSummary parse_plan_summary(std::string_view json);

}  // namespace spinseek
