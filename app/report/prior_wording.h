// What a search assumed, in words.
#pragma once

#include <string>

#include "app/space/priors.h"

namespace spinseek {

// Each of these is empty if the priors say nothing of it.

// Such as "an ellipse of 58 by 52 arcseconds in semi-axes, at 12 degrees east of north".
std::string format_ellipse(const SearchPriors& priors);
// A list of all that narrows the box, with the probability that is covered.
std::string format_priors(const SearchPriors& priors);
// A sentence or two to follow an upper limit, with a space before them.
std::string caveat_of_limit(const SearchPriors& priors);

}  // namespace spinseek
