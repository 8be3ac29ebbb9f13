// How the photons of a stage's segments spread along each axis, from which the stage's metric
// follows. It is the mean over the orbit's node, so that one metric serves every template.
#pragma once

#include <vector>

#include "app/follow_up/axes.h"
#include "app/follow_up/walk.h"
#include "app/space/matrix.h"

namespace spinseek::follow {

// What a unit along each axis does to a photon's phase, in turns. A wave's is a complex number,
// which the node turns.
struct Gradient {
  AxisValues real{};
  AxisValues imaginary{};
};

// The orbit has this frequency, and its node at the epoch.
Gradient gradient_at(const StageDesign& design, const AxisValues& tables, double orbit_hertz,
                     Ticks time);

// Returns the sum over the walk's ordered pairs of (w_j w_k)² times the products of the differences
// of their gradients. `photons` have the stage's weights.
Matrix sum_over_pairs(const StageDesign& design, const Walk& walk, std::span<const Photon> photons,
                      std::span<const Gradient> gradients);

}  // namespace spinseek::follow
