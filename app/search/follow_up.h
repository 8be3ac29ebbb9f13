// The second stage of a task: from a unit's best peaks to coherent timing solutions. The window
// doubles step by step, and each step climbs to the top of the peak that it has made narrower.
#pragma once

#include <span>
#include <vector>

#include "app/formats/result.h"
#include "app/formats/work_unit.h"
#include "app/search/backend.h"
#include "app/search/clusters.h"
#include "app/search/overseer.h"

namespace spinseek {

// Continues from `progress`, keeping it fit to be saved at each call of Overseer::reached, and
// returns the solutions, best first. `photons` are all_photons(unit), and must outlive the back
// end's jobs. Those count their work as point_work() does.
std::vector<Track> follow_up(const WorkUnit& unit, std::span<const Photon> photons,
                             std::span<const Peak> peaks, Backend& backend, Overseer& overseer,
                             FollowProgress& progress);

// Whether the result has as many solutions as a follow-up may leave, and each has the H that the
// unit's photons give it.
bool solutions_hold(const WorkUnit& unit, const Result& result);

}  // namespace spinseek
