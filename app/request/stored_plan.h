// Takes up a plan that is already in a folder.
#pragma once

#include "app/folder/plan_folder.h"
#include "app/request/source.h"

namespace spinseek {

// Loads the plan, and writes nothing. Throws OtherSearch unless the request is the one that began
// it, but for its budget. `target` is the request's box.
//
// If the folder has no whole plan.bin, the units that it lacks are planned again. Where that does
// not give the same units as before, the missing ones are replaced by units that screen all the
// frequencies that the others may have left.
PlanFolder load_plan(const std::filesystem::path& folder, PlanSummary summary,
                     const PlanRequest& request, const Target& target, const Source& source);

// Today's plan for a stored plan's depth and number of units.
Plan plan_again(const PlanSummary& summary, SearchRequest box, const SearchPhotons& photons);

// Whether every unit and result in the plan's folder is one of those that `plan.units` makes.
bool matches_its_files(const PlanFolder& plan);

}  // namespace spinseek
