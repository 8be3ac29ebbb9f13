// Where a pulsar may be, if a track has settled on one of its sidebands.
#pragma once

#include <span>
#include <vector>

#include "app/space/parameters.h"

namespace spinseek::v2 {

// The spacecraft's orbit, as the photons' own times show it over this window. Its frequency rises
// as the orbit decays, so the sidebands that it makes are displaced in f1 too.
Parameters spacecraft_alias(std::span<const Photon> photons, Ticks window);

// On either side of the signal.
std::vector<Parameters> spacecraft_hops(const Parameters& signal, const Parameters& alias);

// Whole orbital frequencies away, with the orbits that put the most power there.
std::vector<Parameters> orbit_hops(const Parameters& signal);

}  // namespace spinseek::v2
