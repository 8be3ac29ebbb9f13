// Takes the cells that passed the cascade, and the best listed ones, to coherent timing solutions.
// The window doubles stage by stage, each candidate climbs the peak that this has made narrower,
// and the worse half drop out. It runs on the host, since the cascade leaves it little to do.
#pragma once

#include <functional>

#include "app/follow_up/candidates.h"
#include "app/follow_up/prepared_unit.h"

namespace spinseek::follow {

// Takes the result's peaks, continues from `progress`, and returns the solutions, best first. It
// calls `reached` often, with the part that is done, when `progress` is fit to be saved.
std::vector<FollowedCandidate> follow_up(const PreparedUnit& unit, const Peaks& peaks,
                                         FollowProgress& progress,
                                         const std::function<void(double)>& reached);

}  // namespace spinseek::follow
