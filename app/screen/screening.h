// The first stage of a task: screen every trial, rescore the survivors, keep the best.
#pragma once

#include "app/screen/scheduler.h"
#include "app/screen/screen_progress.h"
#include "kernels/backend/backend.h"

namespace spinseek {

// Continues from `progress` until all trials are done, keeping it fit to be saved at each call of
// Scheduler::reached. The back end has the workload loaded. Transform jobs count their work in
// trials, and rescoring jobs in cells.
//
// Throws MachineError, naming the device, if an fp32 screen keeps disagreeing with canonical
// scores.
void screen_workload(const Workload& workload, const Pairing& pairing, Backend& backend,
                     Scheduler& scheduler, ScreenProgress& progress);

}  // namespace spinseek
