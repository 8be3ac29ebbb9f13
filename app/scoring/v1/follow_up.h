// The second stage of a task: from a unit's best peaks to coherent timing solutions. The window
// doubles step by step, and each step climbs to the top of the peak that it has made narrower.
#pragma once

#include <span>
#include <vector>

#include "app/scoring/v1/clusters.h"
#include "app/scoring/v1/result.h"
#include "app/scoring/v1/work_unit.h"
#include "app/screen/scheduler.h"
#include "kernels/backend/backend.h"

namespace spinseek::v1 {

// Continues from `progress`, keeping it fit to be saved at each call of Scheduler::reached, and
// returns the solutions, best first. `photons` are all_photons(unit), and must outlive the back
// end's jobs. Those count their work as point_work() does.
std::vector<Track> follow_up(const WorkUnit& unit, std::span<const Photon> photons,
                             std::span<const Peak> peaks, Backend& backend, Scheduler& scheduler,
                             FollowProgress& progress);

// Whether the result has as many solutions as the follow-up leaves, and each has the H that the
// unit's photons give it.
bool solutions_hold(const WorkUnit& unit, const Result& result);

}  // namespace spinseek::v1
