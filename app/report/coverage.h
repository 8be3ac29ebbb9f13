// What a search covered, in words and a table: its priors and its regions.
#pragma once

#include <string>
#include <vector>
#include "app/report/wording.h"
#include "app/space/priors.h"

namespace spinseek {

// Each of these is empty if the priors say nothing of it.

// Such as "an ellipse of 58 by 52 arcseconds in semi-axes, at 12 degrees east of north".
std::string format_ellipse(const SearchPriors& priors);
// A list of all that narrows the box, with the probability that is covered.
std::string format_priors(const SearchPriors& priors);
// A sentence or two to follow an upper limit, with a space before them.
std::string caveat_of_limit(const SearchPriors& priors);

// The spins, spin-downs, positions and orbits that were searched, as a list in plain words.
std::string format_box(const Findings& findings);
Range periods_in_days(const Box& box);

// Such as "f0 4 to 16 Hz, f1 -1e-12 to 0 Hz/s".
std::string format_region(const Region& region);

// A sentence on the regions that the budget does not reach; empty if there are none.
std::string format_left_out(const std::vector<Region>& regions);

// The headings, then a row for each region.
Table region_table(const Findings& findings);

// What follows "No significant candidate"; empty if no region gives a limit.
std::string format_region_limits(const Findings& findings);

}  // namespace spinseek
