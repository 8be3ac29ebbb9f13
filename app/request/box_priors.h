// From priors as papers give them, to ranges and cuts.
//
// The position, the orbit and each other Gaussian are independent, and get equal parts of
// `coverage`: with n of them, each is searched out to where it holds coverage^(1/n).
#pragma once

#include "app/photons/catalogue.h"
#include "app/request/box_request.h"
#include "app/space/priors.h"

namespace spinseek {

// Fills each absent range from its Gaussian, and an absent `f1` from `min_age`. It warns of a range
// that it clips. Doing this twice changes nothing. Throws InputError.
BoxRequest with_ranges(BoxRequest box);

// The row that `source` names. Throws InputError, naming the catalogue.
std::optional<NamedSource> named_source(const BoxRequest& box);

// Throws InputError.
SearchPriors priors_of(const BoxRequest& box, Mjd epoch);

}  // namespace spinseek
