// Merges one plan's result files, one at a time, and goes on from where an earlier run stopped.
#pragma once

#include <filesystem>
#include <optional>

#include "app/folder/result_files.h"
#include "app/merge/merger.h"
#include "app/run/observer.h"

namespace spinseek {

// A damaged file is named in a warning, and its unit counts as missing. The findings are absent if
// no file is whole. Throws InputError for a result of another search than `search_id`.
//
// Unless `out` is empty, a long merge saves its state there: now and then, and when it ends or is
// stopped. A saved state counts only if every file that went into it is still given, and unchanged.
std::optional<Findings> merge_files(const ResultFiles& files, u64 search_id,
                                    const std::filesystem::path& out, Observer& observer);

}  // namespace spinseek
