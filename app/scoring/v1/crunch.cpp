#include "app/scoring/v1/crunch.h"

#include <algorithm>

#include "app/scoring/v1/follow_schedule.h"
#include "app/scoring/v1/follow_up.h"
#include "app/screen/cost_model.h"
#include "app/screen/screening.h"

namespace spinseek::v1 {
namespace {

// The part of the task's time that passes before the follow-up.
double screening_share(const WorkUnit& unit, const Workload& workload, const Pairing& pairing,
                       const DeviceSpeed& speed) {
  const TaskShape shape{workload.log2_cells, static_cast<double>(pairing.pairs())};
  double screening = shape.rescore_seconds(speed, workload.list_length);
  for (const Band& band : workload.bands) {
    screening += shape.screen_seconds(speed, static_cast<double>(band.templates.size()),
                                      static_cast<double>(band.trials()));
  }
  return screening / (screening + follow_up_work(unit).seconds(speed));
}

}  // namespace

FollowUpWork follow_up_work(const WorkUnit& unit) {
  const std::vector<Photon> photons = all_photons(unit);
  FollowUpWork work{{}, photons.size(), unit.search.box[kA1].high > 0};
  for (const FollowStage& stage :
       follow_schedule(photons, unit.window, unit.followed, unit.search)) {
    work.stages.push_back({stage.work, stage.arms.size() + 1});
  }
  return work;
}

Peak describe_cell(const Workload& workload, const Pairing& pairing, const ListedCell& cell) {
  const Band& band = workload.bands.at(cell.band);
  return {cell,
          workload.frequency(band, cell.address.cell),
          band.f1_first + band.f1_step * cell.address.f1_index,
          band.templates[cell.address.template_index],
          pairing.sigma(cell.score.binned),
          pairing.sigma(cell.score.unbinned)};
}

Result crunch(const WorkUnit& unit, Backend& backend, Scheduler& scheduler, Checkpoint& progress) {
  const Workload workload = workload_of(unit);
  const Pairing pairing(workload.photons, workload.window);
  backend.load(workload, pairing);
  const std::vector<Photon> photons = all_photons(unit);
  const double share =
      screening_share(unit, workload, pairing, backend.runs_unattended() ? kH100 : kCpuCore);

  StageScheduler screening(scheduler, {0, share});
  screen_workload(workload, pairing, backend, screening, progress.screen);

  Result result{unit.scoring_version, unit.search, unit.number, progress.unit_id, {}};
  for (const ListedCell& cell : progress.screen.cells) {
    result.peaks.push_back(describe_cell(workload, pairing, cell));
  }
  std::stable_sort(result.peaks.begin(), result.peaks.end(), [](const Peak& a, const Peak& b) {
    return a.cell.score.unbinned > b.cell.score.unbinned;
  });

  StageScheduler following(scheduler, {share, 1});
  result.solutions = follow_up(unit, photons, result.peaks, backend, following, progress.follow);
  return result;
}

}  // namespace spinseek::v1
