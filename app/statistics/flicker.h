// Changes of the rate that are too weak or too quick for blocks to resolve, but that raise the
// noise.
#pragma once

#include <span>
#include <vector>

#include "app/statistics/rate_blocks.h"

namespace spinseek {

// TimeStructure::flicker, up to this octave, of what the blocks of these photons leave.
std::vector<double> flicker_of(std::span<const Photon> photons, std::span<const RateBlock> blocks,
                               double clock_step, int highest_octave);

}  // namespace spinseek
