// Flicker is any change of the rate that is too weak or quick for blocks, yet raises the noise.
#pragma once

#include <span>
#include <vector>

#include "app/statistics/rate_blocks.h"

namespace spinseek {

// Returns TimeStructure::flicker up to this octave, for what the blocks do not already explain.
std::vector<double> flicker_of(std::span<const Photon> photons, std::span<const RateBlock> blocks,
                               double clock_step, int highest_octave);

}  // namespace spinseek
