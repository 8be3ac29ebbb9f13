// `crunch` of a whole folder needs the planner's files, which the cruncher is built without.
#pragma once

#include <filesystem>
#include <string>

#include "app/run/observer.h"
#include "app/run/run_options.h"

namespace spinseek::cli {

// It is null in the cruncher. `worker` is the text of that flag.
inline void (*crunch_folder)(const std::filesystem::path& folder, const std::string& worker,
                             const RunOptions& run, Observer& observer) = nullptr;

}  // namespace spinseek::cli
