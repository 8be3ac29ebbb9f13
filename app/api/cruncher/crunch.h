// One work unit to its result.
#pragma once

#include <filesystem>
#include <optional>

#include "app/run/observer.h"
#include "app/run/run_options.h"

namespace spinseek::api {

struct CrunchRequest {
  std::filesystem::path unit;
  // The result's file. Checkpoints are kept beside it, and the same request resumes from them.
  std::filesystem::path out;
  RunOptions run;
};

struct Crunched {
  Result result;
  TaskUsage usage;
  bool already_done = false;  // `out` held the answer, and nothing was run
};

Crunched crunch(const CrunchRequest& request, Observer& observer);

}  // namespace spinseek::api
