// A second, patient follow-up of a unit's few best signals, for pulsars that are no steady clock in
// a circle. It starts again from the screen's own window, frees F2, the eccentricity and the drift
// of the orbit, and keeps the window at which a signal stood farthest above noise.
#pragma once

#include <functional>

#include "app/follow_up/candidates.h"
#include "app/follow_up/prepared_unit.h"

namespace spinseek::follow {

// Finds the best semicoherent detections among the result's peaks. It calls `alive` often.
std::vector<BestDetection> best_detections_of(const PreparedUnit& unit, const Peaks& peaks,
                                              const std::function<void()>& alive);

}  // namespace spinseek::follow
