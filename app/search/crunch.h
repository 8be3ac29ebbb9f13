// A work unit from start to result: the science of a task, in its stages.
#pragma once

#include "app/formats/checkpoint.h"
#include "app/formats/result.h"
#include "app/formats/work_unit.h"
#include "app/search/backend.h"
#include "app/search/overseer.h"

namespace spinseek {

// Loads the unit into the back end and continues from `progress`, which names the unit and is fit
// to be saved at each call of Overseer::reached.
Result crunch(const WorkUnit& unit, Backend& backend, Overseer& overseer, Checkpoint& progress);

// A listed cell as a result reports it.
Peak describe_cell(const Workload& workload, const Pairing& pairing, const ListedCell& cell);

}  // namespace spinseek
