#include "app/scoring/v2/crunch.h"

#include <algorithm>

#include "app/scoring/v2/follow_up.h"
#include "app/scoring/v2/sightings.h"
#include "app/screen/cost_model.h"
#include "app/screen/finalists.h"
#include "app/screen/screening.h"
#include "base/error.h"

namespace spinseek::v2 {
namespace {

// The part of the task's time that passes before the follow-up.
double screening_share(const Scene& scene, const DeviceSpeed& speed) {
  const TaskShape shape{scene.workload.log2_cells, static_cast<double>(scene.pairing.pairs())};
  double screening = 0;
  for (const Band& band : scene.workload.bands) {
    screening +=
        shape.screen_seconds(speed, band.templates.size(), static_cast<double>(band.trials()));
  }
  return screening / (screening + host_follow_up_seconds(scene.photons.size(), scene.unit.followed,
                                                         scene.unit.search.box[kFb].high > 0));
}

}  // namespace

Result crunch(const Scene& scene, Backend& backend, Scheduler& scheduler, Checkpoint& progress) {
  backend.load(scene.workload, scene.pairing);
  const double share = screening_share(scene, backend.runs_unattended() ? kH100 : kCpuCore);
  StageScheduler screening(scheduler, {0, share});
  screen_workload(scene.workload, scene.pairing, backend, screening, progress.screen);

  Result result{kScoringVersion, scene.unit.search, scene.unit.number, progress.unit_id};
  for (const ListedCell& cell : progress.screen.cells)
    result.listed.push_back(scene.describe(cell, 0));
  std::ranges::stable_sort(result.listed, std::greater(), &Peak::s);
  for (const ListedFinalist& finalist :
       kept_finalists(scene.workload, scene.pairing, progress.screen)) {
    const Scene::Run run = scene.run_cascade(finalist.cell);
    if (!run.passed || run.runner.score != finalist.score) {
      progress = {progress.unit_id};
      throw MachineError(
          "{}: its cascade disagreed with the host's, so the device is probably faulty or "
          "overclocked",
          backend.description());
    }
    result.finalists.push_back(scene.describe(finalist.cell, finalist.score));
  }

  StageScheduler following(scheduler, {share, 1});
  result.solutions =
      follow_up(scene, result, progress.follow, [&](double done) { following.reached(done); });
  result.sightings = sightings_of(scene, result, [&] { following.reached(1); });
  return result;
}

}  // namespace spinseek::v2
