// plan.bin: all that making a plan's units takes, so that neither the photon files nor the planner
// are needed again.
#pragma once

#include <string>
#include <string_view>

#include "app/plan/plan_units.h"

namespace spinseek {

struct PlanFile {
  // Jobs name this unit as their shared one, so its bytes are kept, whatever zlib is here.
  std::string first_unit_file;
  WorkUnit first_unit;
  PlanUnits units;
};

std::string format_plan_file(const PlanUnits& units);

// Throws InputError.
PlanFile parse_plan_file(std::string_view file);

}  // namespace spinseek
