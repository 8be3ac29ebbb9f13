// The orbit in a par file.
#pragma once

#include "app/timing/orbit.h"
#include "app/timing/par_terms.h"

namespace spinseek {

// Nothing for an isolated pulsar. Throws InputError.
std::optional<Orbit> read_orbit(ParTerms& terms, std::vector<std::string>& warnings);

}  // namespace spinseek
