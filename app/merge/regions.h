// From the findings of a search's regions to those of the whole.
#pragma once

#include <optional>
#include <vector>

#include "app/merge/merger.h"

namespace spinseek {

struct RegionPart {
  u32 units = 1;                       // A region that is not planned yet counts as one unit.
  std::optional<Findings> findings{};  // if it has any result
};

// `parts` has an entry for each region that is searched, and at least one must have findings. Units
// are numbered through the regions in turn.
Findings join_regions(u64 search_id, const std::vector<Region>& regions,
                      const std::vector<RegionPart>& parts);

}  // namespace spinseek
