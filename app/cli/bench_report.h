// A benchmark as plain text that a volunteer can post.
#pragma once

#include <string>

#include "app/api/cruncher/bench.h"

namespace spinseek::cli {

// It names the program, the device and its driver, and no person, machine, path or date.
std::string bench_report(const api::BenchRequest& request, const api::Benchmark& times);

}  // namespace spinseek::cli
