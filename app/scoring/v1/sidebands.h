// Noise can lift a sideband over its pulsar in the screen, and no climb leads from the one to the
// other. These are the places where the pulsar would then be.
#pragma once

#include <vector>

#include "app/scoring/v1/parameters.h"

namespace spinseek::v1 {

// The first is `signal` itself. Their number does not depend on it.
std::vector<Parameters> sideband_origins(const Parameters& signal, const Box& box,
                                         double window_seconds);

}  // namespace spinseek::v1
