// The regions of a search, in words and a table.
#pragma once

#include <string>
#include <vector>

#include "app/report/wording.h"

namespace spinseek {

// Such as "f0 4 to 16 Hz, f1 -1e-12 to 0 Hz/s".
std::string format_region(const Region& region);

// A sentence on the regions that the budget does not reach; empty if there are none.
std::string format_left_out(const std::vector<Region>& regions);

// The headings, then a row for each region.
Table region_table(const Findings& findings);

// What follows "No significant candidate"; empty if no region gives a limit.
std::string format_region_limits(const Findings& findings);

}  // namespace spinseek
