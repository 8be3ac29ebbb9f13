#include "app/search/crunch.h"

#include <algorithm>

#include "app/search/screening.h"

namespace spinseek {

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
  screen_workload(workload, pairing, backend, overseer, progress.screen);

  Result result{unit.scoring_version, unit.search, unit.number, unit_id(unit), {}};
  for (const ListedCell& cell : progress.screen.cells) {
    result.peaks.push_back(describe_cell(workload, pairing, cell));
  }
  std::stable_sort(result.peaks.begin(), result.peaks.end(), [](const Peak& a, const Peak& b) {
    return a.cell.score.unbinned > b.cell.score.unbinned;
  });
  return result;
}

}  // namespace spinseek
