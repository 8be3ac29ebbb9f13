// emission_time of kernels/common for many photons, bit for bit, with the sines in vectors.
#pragma once

#include <span>

#include "kernels/common/emission.h"

namespace spinseek::cpu {

// `emitted` has room for one time for each photon.
void emission_times(std::span<const Photon> photons, const Template& where, Ticks* emitted);

}  // namespace spinseek::cpu
