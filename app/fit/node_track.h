// Follows a wandering orbit's node through time, where the pulse's phase is not yet connected.
//
// The search's few polynomials may hold the node in only some stretches, and be far off elsewhere.
#pragma once

#include <optional>

#include "app/fit/solution.h"
#include "app/fit/unit_photons.h"

namespace spinseek {

// Returns the start with a guess that follows the node's best track, if that holds far more power
// than noise would give, and more than a fit with that H has. The start's model must have about the
// right spin and axis.
std::optional<FitStart> along_node_track(FitStart start, const UnitPhotons& photons,
                                         double h_so_far);

}  // namespace spinseek
