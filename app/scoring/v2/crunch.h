// A work unit's two stages: the screen with its cascade on the device, then the follow-up.
#pragma once

#include "app/scoring/v2/scene.h"
#include "app/screen/scheduler.h"

namespace spinseek::v2 {

// Loads the scene into the back end, and continues from `progress`, which is fit to be saved at
// each call of Scheduler::reached.
Result crunch(const Scene& scene, Backend& backend, Scheduler& scheduler, Checkpoint& progress);

// Scores every peak again, and repeats the follow-up. Throws InputError at the first thing that an
// honest run could not have written.
void verify_result(const Result& result, const Scene& scene);

}  // namespace spinseek::v2
