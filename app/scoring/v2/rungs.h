// Makes a unit's cascade from its photons. Only correctly rounded operations are used, in a fixed
// order, so the tables are the same on every machine.
#pragma once

#include <memory>

#include "app/scoring/v2/axes.h"

namespace spinseek::v2 {

// Null if the unit has no rungs. `photons` are all_photons(unit).
std::shared_ptr<const Cascade> make_cascade(const WorkUnit& unit, std::span<const Photon> photons,
                                            const Axes& axes);

}  // namespace spinseek::v2
