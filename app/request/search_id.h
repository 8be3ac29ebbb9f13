// The id of a search: a hash of its inputs, and so the same on every machine.
#pragma once

#include "app/plan/plan.h"
#include "app/plan/population.h"
#include "app/request/plan_request.h"
#include "app/request/target.h"

namespace spinseek {

// Of the plan, only the scoring version counts, and what a timing chose. That counts as if the
// request had asked for it, so a budget and the window and cut that it chose give one id.
u64 search_id(const PlanRequest& request, const Target& target, const Plan& plan);

// Of a search by regions, whatever its budget.
u64 regions_id(const PlanRequest& request, const Target& target, const Population& population);

// With all that planning for scoring version 2 chose filled in.
BoxRequest with_choices(BoxRequest box, const Plan& plan);

}  // namespace spinseek
