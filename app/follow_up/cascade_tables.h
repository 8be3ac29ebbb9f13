// Makes a unit's cascade from its photons. Only correctly rounded operations are used, in a fixed
// order, so the tables are the same on every machine.
#pragma once

#include <memory>

#include "app/follow_up/prepared_unit.h"

namespace spinseek::follow {

// Returns null if the unit has no stages.
std::shared_ptr<const Cascade> make_cascade(const PreparedUnit& unit);

}  // namespace spinseek::follow
