// The first stage of a task: screen every trial, rescore the survivors, keep the best.
#pragma once

#include "app/formats/screen_progress.h"
#include "app/search/backend.h"
#include "app/search/overseer.h"

namespace spinseek {

// Continues from `progress` until all trials are done, keeping it fit to be saved at each call of
// Overseer::reached. The back end has the workload loaded. Transform jobs count their work in
// trials, and rescoring jobs in cells.
//
// Throws MachineError, naming the device, if an fp32 screen keeps disagreeing with canonical
// scores.
void screen_workload(const Workload& workload, const Pairing& pairing, Backend& backend,
                     Overseer& overseer, ScreenProgress& progress);

}  // namespace spinseek
