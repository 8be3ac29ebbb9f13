// The flags that say where and how work runs. None of them changes a result.
#pragma once

#include "app/cli/command.h"
#include "app/run/run_options.h"

namespace spinseek::cli {

// All of them, under the heading "Where it runs".
void declare_run(Flags& flags, RunOptions& run);
// Only those that choose the device.
void declare_device(Flags& flags, RunOptions& run);

}  // namespace spinseek::cli
