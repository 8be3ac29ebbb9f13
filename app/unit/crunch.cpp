#include "app/unit/crunch.h"

#include <algorithm>
#include <mutex>

#include "app/follow_up/best_detections.h"
#include "app/follow_up/follow_up.h"
#include "app/screen/cost_model.h"
#include "app/screen/passed_list.h"
#include "app/screen/screening.h"
#include "base/error.h"
#include "base/parallel.h"

namespace spinseek {
namespace {

// The part of the task's time that passes before the follow-up.
double screening_share(const follow::PreparedUnit& prepared, const DeviceSpeed& speed) {
  const TaskShape shape{prepared.workload.log2_cells,
                        static_cast<double>(prepared.pairing.pairs())};
  double screening = 0;
  for (const Band& band : prepared.workload.bands) {
    screening +=
        shape.screen_seconds(speed, band.templates.size(), static_cast<double>(band.trials()));
  }
  return screening / (screening + host_follow_up_seconds(prepared.photons.size(), prepared.followed,
                                                         prepared.search.box[kFb].high > 0));
}

// The candidates and the best detections are followed side by side, if there are threads for both.
void follow_peaks(const follow::PreparedUnit& prepared, Scheduler& scheduler, FollowProgress& saved,
                  Result& result) {
  std::mutex mutex;  // The scheduler takes one call at a time, and reads `saved` in it.
  double fraction_done = 0;
  parallel_for(2, [&](std::size_t part) {
    if (part == 0) {
      FollowProgress progress = saved;
      const auto reached = [&](double done) {
        const std::lock_guard lock(mutex);
        saved = progress;
        scheduler.reached(fraction_done = done);
      };
      result.solutions = follow::follow_up(prepared, result, progress, reached);
      reached(1);
    } else {
      result.best_detections = follow::best_detections_of(prepared, result, [&] {
        const std::lock_guard lock(mutex);
        scheduler.reached(fraction_done);
      });
    }
  });
}

}  // namespace

Result compute_result(const WorkUnit& unit, Backend& backend, Scheduler& scheduler,
                      Checkpoint& progress) {
  const follow::PreparedUnit prepared = prepare(unit);
  backend.load(prepared.workload, prepared.pairing);
  const double share = screening_share(prepared, backend.runs_unattended() ? kH100 : kCpuCore);
  PartScheduler screening(scheduler, {0, share});
  screen_workload(prepared.workload, prepared.pairing, backend, screening, progress.screen);
  const std::string device = backend.description();
  scheduler.leave_device();

  Result result;
  result.search = unit.search;
  result.unit_number = unit.number;
  result.unit_id = unit.id;
  for (const ListedCell& cell : progress.screen.cells)
    result.listed.push_back(prepared.describe(cell, 0));
  std::ranges::stable_sort(result.listed, std::greater(), &Peak::s);
  const auto passed = kept_passed_cells(prepared.workload, prepared.pairing, progress.screen);
  const auto runs = parallel_map(
      passed.size(), [&](std::size_t i) { return prepared.run_cascade(passed[i].cell); });
  for (std::size_t i = 0; const ListedPass& passed_cell : passed) {
    const auto& run = runs[i++];
    if (!run.passed || run.candidate.score != passed_cell.score) {
      progress = {progress.unit_id};
      throw MachineError(
          "{}: its cascade disagreed with the host's, so the device is probably faulty or "
          "overclocked",
          device);
    }
    result.passed_cells.push_back(prepared.describe(passed_cell.cell, passed_cell.score));
  }

  PartScheduler following(scheduler, {share, 1});
  follow_peaks(prepared, following, progress.follow, result);
  result.file = format_result(result);
  return result;
}

Result compute_result(const WorkUnit& unit, Backend& backend, Scheduler& scheduler) {
  Checkpoint progress{unit.id};
  return compute_result(unit, backend, scheduler, progress);
}

}  // namespace spinseek
