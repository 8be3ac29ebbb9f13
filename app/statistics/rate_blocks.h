// A light curve as blocks of steady rate, each as long as the photons allow.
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

}  // namespace spinseek
