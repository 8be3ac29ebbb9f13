// The flags that say where and how work runs. None of them changes a result.
#pragma once

#include "app/api/cruncher/run_options.h"
#include "app/cli/command.h"

namespace spinseek::cli {

// All of them, under the heading "Where it runs".
void declare_run(Flags& flags, api::RunOptions& run);
// Only those that choose the device.
void declare_device(Flags& flags, api::RunOptions& run);

}  // namespace spinseek::cli
