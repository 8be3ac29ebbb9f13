// A work unit from start to result: the science of a task, in its stages.
#pragma once

#include "app/scoring/v1/checkpoint.h"
#include "app/scoring/v1/result.h"
#include "app/scoring/v1/work_unit.h"
#include "app/screen/cost_model.h"
#include "app/screen/scheduler.h"
#include "kernels/backend/backend.h"

namespace spinseek::v1 {

// Loads the unit into the back end and continues from `progress`, which names the unit and is fit
// to be saved at each call of Scheduler::reached.
Result crunch(const WorkUnit& unit, Backend& backend, Scheduler& scheduler, Checkpoint& progress);

// The unit needs no bands.
FollowUpWork follow_up_work(const WorkUnit& unit);

// A listed cell as a result reports it.
Peak describe_cell(const Workload& workload, const Pairing& pairing, const ListedCell& cell);

}  // namespace spinseek::v1
