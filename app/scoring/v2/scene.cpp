#include "app/scoring/v2/scene.h"

#include "app/scoring/v2/rungs.h"

namespace spinseek::v2 {

Scene::Scene(const WorkUnit& of, Workload bare)
    : unit(of),
      photons(all_photons(of)),
      axes(of, photons),
      workload(std::move(bare)),
      pairing(workload) {
  workload.cascade = make_cascade(unit, photons, axes);
}

Peak Scene::describe(const ListedCell& cell, Level cascade_score) const {
  const Band& band = workload.bands.at(cell.band);
  return {cell,
          to_parameters(workload.frequency(band, cell.address.cell),
                        band.f1_first + band.f1_step * cell.address.f1_index,
                        band.templates[cell.address.template_index], unit.search.box),
          pairing.sigma(cell.score.binned), pairing.sigma(cell.score.unbinned), cascade_score};
}

Scene::Run Scene::run_cascade(const ListedCell& cell) const {
  Run run{new_runner(cell.address), workload.cascade != nullptr};
  if (!workload.cascade) return run;
  const Band& band = workload.bands.at(cell.band);
  const Template where = band.templates[cell.address.template_index];
  for (const Rung& rung : workload.cascade->rungs) {
    run.runner = climb_rung(*workload.cascade, rung, workload.grid(band), workload.log2_cells,
                            where, run.runner);
    run.passed &= run.runner.score >= rung.threshold;
  }
  return run;
}

}  // namespace spinseek::v2
