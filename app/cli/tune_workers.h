// The processes that `tune` times side by side, and how they talk to it.
#pragma once

#include <optional>

#include "app/bench/probe.h"

namespace spinseek::cli {

// Runs this program so many times at once, as `tune --worker`. Nothing if a task failed.
std::optional<Crowd> measure_crowd(int tasks, const ProbeRequest& each);

// One of those. It talks to measure_crowd through its standard input and output.
void serve_crowd(const ProbeRequest& request);

}  // namespace spinseek::cli
