// The orbits of a box, from its flags and its par file.
#pragma once

#include "app/request/target.h"

namespace spinseek {

// Fills in the orbits of the target's box. Its known model keeps its orbit only if no flag changes
// that. `middle` is that of the photons. Throws InputError.
void put_orbit(const BoxRequest& asked, Mjd middle, Target& target);

}  // namespace spinseek
