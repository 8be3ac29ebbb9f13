// The id of a search: a hash of its inputs, and so the same on every machine.
#pragma once

#include "app/plan/population.h"
#include "app/request/plan_request.h"
#include "app/request/target.h"

namespace spinseek {

// The id of one box's plan. `photons` is their fingerprint. The depth counts as if the request had
// asked for it, so a budget and the settings that it chose give one id. The number of `units`
// counts only if this machine's speed chose it.
u64 search_id(const PlanRequest& request, const Target& target, u64 photons, const Depth& depth,
              u32 units, u32 scoring);

// The id of a search by regions, whatever its budget.
u64 regions_id(const PlanRequest& request, const Target& target, u64 photons,
               const Population& population);

}  // namespace spinseek
