// From a unit's finalists and best cells to coherent timing solutions. The window doubles stage by
// stage, each track climbs the peak that this has made narrower, and the worse half drop out. It
// runs on the host, since the cascade leaves it little to do.
#pragma once

#include <functional>

#include "app/scoring/v2/result.h"
#include "app/scoring/v2/scene.h"

namespace spinseek::v2 {

// Takes the result's peaks, continues from `progress`, and returns the solutions, best first. It
// calls `reached` often, with the part that is done, when `progress` is fit to be saved.
std::vector<Track> follow_up(const Scene& scene, const Result& result, FollowProgress& progress,
                             const std::function<void(double)>& reached);

}  // namespace spinseek::v2
