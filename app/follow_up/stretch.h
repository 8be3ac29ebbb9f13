// Finds the part of the photons' span in which a signal shows, as between two glitches.
#pragma once

#include "app/follow_up/statistic.h"

namespace spinseek::follow {

// It is over the logarithm of the number of stretches that there are to choose from.
inline constexpr double kLogStretches = 6;

// Returns the run of these photons that has the highest S at this point and window. That may be
// all.
std::span<const Photon> best_stretch(std::span<const Photon> photons, const Point& at,
                                     Ticks window);

}  // namespace spinseek::follow
