// From a work unit to its result: the screen with its cascade on the device, then the follow-up.
#pragma once

#include "app/screen/scheduler.h"
#include "app/unit/checkpoint.h"
#include "app/unit/result.h"

namespace spinseek {

// Loads the unit into the back end, and continues from `progress`, which is fit to be saved at each
// call of Scheduler::reached.
Result compute_result(const WorkUnit& unit, Backend& backend, Scheduler& scheduler,
                      Checkpoint& progress);

// The same from the start, for a caller that saves nothing.
Result compute_result(const WorkUnit& unit, Backend& backend, Scheduler& scheduler);

}  // namespace spinseek
