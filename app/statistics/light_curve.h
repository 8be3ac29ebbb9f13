// How the photons' rate changes. A light curve is made of blocks of steady rate, each as long as
// the photons allow. Flicker is any change that is too weak or quick for blocks.
#pragma once

#include <span>
#include <vector>
#include "kernels/backend/workload.h"

namespace spinseek {

struct RateBlock {
  double start = 0;  // seconds from the first photon
  double end = 0;
  double photons = 0;
  double weight = 0;

  double seconds() const { return end - start; }
  double rate() const { return weight / seconds(); }
};

// The blocks follow each other without a gap. Nothing shorter than `bin_seconds` is resolved.
std::vector<RateBlock> rate_blocks(std::span<const Photon> photons, double bin_seconds);

// Returns TimeStructure::flicker up to this octave, for what the blocks do not already explain.
std::vector<double> flicker_of(std::span<const Photon> photons, std::span<const RateBlock> blocks,
                               double clock_step, int highest_octave);

}  // namespace spinseek
