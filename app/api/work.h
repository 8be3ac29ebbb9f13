// One worker's share of a stored search.
#pragma once

#include <filesystem>

#include "app/folder/work_list.h"
#include "app/run/observer.h"
#include "app/run/run_options.h"

namespace spinseek::api {

struct WorkRequest {
  std::filesystem::path folder;
  Share share{};
  RunOptions run{};
};

// Leaves each result beside its plan. It may be killed at any moment, and any number of workers may
// run at once, with any shares. A plan that cannot be run does not hold up the others, but ends in
// an InputError.
void work(const WorkRequest& request, Observer& observer);

}  // namespace spinseek::api
