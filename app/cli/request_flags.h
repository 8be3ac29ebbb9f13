// The flags that fill in the library's requests. The commands and Python's keywords share them.
#pragma once

#include "app/api/fold.h"
#include "app/api/refine.h"
#include "app/api/simulate.h"
#include "app/cli/command.h"
#include "app/request/plan_request.h"

namespace spinseek::cli {

// PHOTONS, --weights, --spacecraft and the cuts. They leave the help's heading at "Options".
void declare_photons(Flags& flags, ReadOptions& options);
void declare_photon_options(Flags& flags, ReadOptions& options);  // all but PHOTONS

// What to search, and how finely.
void declare_box(Flags& flags, BoxRequest& box);

// The flags that `plan`, `search` and `survey` share.
void declare_plan(Flags& flags, PlanRequest& request);
void declare_plan_options(Flags& flags, PlanRequest& request);  // all but PHOTONS

void declare_fold(Flags& flags, api::FoldRequest& request);
void declare_refine(Flags& flags, api::RefineRequest& request);
void declare_simulate(Flags& flags, api::SimulateRequest& request);

}  // namespace spinseek::cli
