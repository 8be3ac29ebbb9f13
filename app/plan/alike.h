// Whether two machines planned the same thing. Their libm may differ in the last bits, and so may
// all that planning works out with it.
#pragma once

#include "app/unit/result.h"

namespace spinseek {

// Whatever their ids.
bool alike(const SearchInfo& a, const SearchInfo& b);

bool photons_alike(const WorkUnit& a, const WorkUnit& b);

// The same cells of the same trials, listed and followed up in the same way.
bool trials_alike(const WorkUnit& a, const WorkUnit& b);

// A plan estimates these counts from a sample of its templates.
bool counts_alike(double a, double b);

}  // namespace spinseek
