// From the findings of a search's regions to those of the whole.
#pragma once

#include <optional>
#include <vector>

#include "app/merge/merger.h"

namespace spinseek {

// `parts` has the findings of each region that has any result, and at least one must. Units are
// numbered through the regions in turn; one that has no result yet counts as one missing unit.
Findings join_regions(u64 search_id, const std::vector<Region>& regions,
                      const std::vector<std::optional<Findings>>& parts);

}  // namespace spinseek
