// Finds the pulsar behind a solution that folds only one of its orbital sidebands.
//
// An error in an orbit's size, node or eccentricity adds a phase that repeats with each orbit. That
// moves much of the power to f0 ± k/Pb, where a climb finds a peak that is coherent, and wrong.
#pragma once

#include <optional>
#include <utility>

#include "app/fit/last_fit.h"
#include "app/fit/solution.h"
#include "app/fit/unit_photons.h"

namespace spinseek {

// Returns the start moved from `model` to a far stronger peak, if there is one. It moves only the
// terms that the start lets go.
std::optional<FitStart> past_orbit_alias(FitStart start, const TimingModel& model,
                                         const UnitPhotons& photons);

// A climb from a far sideband may end on a nearer one. So this moves and fits for as long as H
// rises, and gives the last start with its fit.
std::pair<FitStart, LastFit> fit_past_orbit_aliases(FitStart start, LastFit fit,
                                                    const UnitPhotons& photons);

}  // namespace spinseek
