#include "app/search/crunch.h"

#include <algorithm>

#include "app/search/cost_model.h"
#include "app/search/follow_up.h"
#include "app/search/screening.h"

namespace spinseek {
namespace {

// Lets a stage count its own progress from 0 to 1.
class StageOverseer : public Overseer {
 public:
  StageOverseer(Overseer& whole, Range part) : whole_(whole), part_(part) {}

  void submit(Backend& backend, Job job, JobKind kind, double work) override {
    whole_.submit(backend, std::move(job), kind, work);
  }
  JobResult collect(Backend& backend) override { return whole_.collect(backend); }
  double job_size(JobKind kind) const override { return whole_.job_size(kind); }
  double launch_size(JobKind kind) const override { return whole_.launch_size(kind); }
  unsigned queue_depth() const override { return whole_.queue_depth(); }
  void reached(double fraction_done) override {
    whole_.reached(part_.low + fraction_done * part_.width());
  }

 private:
  Overseer& whole_;
  Range part_;
};

// The part of the task's time that passes before the follow-up.
double screening_share(const WorkUnit& unit, std::span<const Photon> photons,
                       const Pairing& pairing, const DeviceSpeed& speed) {
  const Workload& workload = unit.workload;
  const TaskShape shape{workload.log2_cells, static_cast<double>(pairing.pairs())};
  double screening = shape.rescore_seconds(speed, workload.list_length);
  for (const Band& band : workload.bands) {
    screening += shape.screen_seconds(speed, static_cast<double>(band.templates.size()),
                                      static_cast<double>(band.trials()));
  }
  return screening / (screening + follow_seconds(speed, unit, photons));
}

}  // namespace

Peak describe_cell(const Workload& workload, const Pairing& pairing, const ListedCell& cell) {
  const Band& band = workload.bands.at(cell.band);
  return {cell,
          workload.frequency(band, cell.address.cell),
          band.f1_first + band.f1_step * cell.address.f1_index,
          band.templates.at(cell.address.template_index),
          pairing.sigma(cell.score.binned),
          pairing.sigma(cell.score.unbinned)};
}

Result crunch(const WorkUnit& unit, Backend& backend, Overseer& overseer, Checkpoint& progress) {
  const Workload& workload = unit.workload;
  const Pairing pairing(workload.photons, workload.window);
  backend.load(workload, pairing);
  const std::vector<Photon> photons = all_photons(unit);
  const double share =
      screening_share(unit, photons, pairing, backend.runs_unattended() ? kH100 : kCpuCore);

  StageOverseer screening(overseer, {0, share});
  screen_workload(workload, pairing, backend, screening, progress.screen);

  Result result{unit.scoring_version, unit.search, unit.number, progress.unit_id, {}};
  for (const ListedCell& cell : progress.screen.cells) {
    result.peaks.push_back(describe_cell(workload, pairing, cell));
  }
  std::stable_sort(result.peaks.begin(), result.peaks.end(), [](const Peak& a, const Peak& b) {
    return a.cell.score.unbinned > b.cell.score.unbinned;
  });

  StageOverseer following(overseer, {share, 1});
  result.solutions = follow_up(unit, photons, result.peaks, backend, following, progress.follow);
  return result;
}

}  // namespace spinseek
