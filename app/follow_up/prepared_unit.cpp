#include "app/follow_up/prepared_unit.h"

#include <algorithm>
#include <numeric>

#include "app/follow_up/cascade_tables.h"

namespace spinseek::follow {
namespace {

std::vector<Photon> heavy_photons(const std::vector<Photon>& photons) {
  constexpr u64 kLeftOutOneIn = 50;  // of the squared weights
  std::vector<u64> squares;
  squares.reserve(photons.size());
  for (const Photon& photon : photons) squares.push_back(u64{photon.weight} * photon.weight);
  std::ranges::sort(squares);
  u64 spare = std::reduce(squares.begin(), squares.end()) / kLeftOutOneIn;
  auto least = squares.begin();
  for (; least + 1 < squares.end() && *least <= spare; ++least) spare -= *least;
  std::vector<Photon> heavy;
  for (const Photon& photon : photons) {
    if (u64{photon.weight} * photon.weight >= *least || &photon == &photons.front() ||
        &photon == &photons.back())
      heavy.push_back(photon);
  }
  return heavy;
}

}  // namespace

PreparedUnit::PreparedUnit(SearchInfo info, Workload screen, PlannedCascade cascade,
                           u32 most_followed, std::vector<Photon> all_photons)
    : search(std::move(info)),
      planned(std::move(cascade)),
      followed(most_followed),
      photons(std::move(all_photons)),
      heavy(heavy_photons(photons)),
      axes(search, screen, planned.further, photons),
      workload(std::move(screen)),
      pairing(workload) {
  workload.cascade = make_cascade(*this);
}

Peak PreparedUnit::describe(const ListedCell& cell, Level cascade_score) const {
  const Band& band = workload.bands.at(cell.band);
  return {cell,
          to_parameters(workload.frequency(band, cell.address.cell),
                        band.f1_first + band.f1_step * cell.address.f1_index,
                        band.templates[cell.address.template_index], search.box),
          pairing.sigma(cell.score.binned), pairing.sigma(cell.score.unbinned), cascade_score};
}

PreparedUnit::Run PreparedUnit::run_cascade(const ListedCell& cell) const {
  Run run{new_candidate(cell.address), workload.cascade != nullptr};
  if (!workload.cascade) return run;
  const Band& band = workload.bands.at(cell.band);
  const DesignMatrix matrix(*workload.cascade, workload.grid(band), workload.log2_cells,
                            band.templates[cell.address.template_index]);
  for (const Stage& stage : workload.cascade->stages) {
    run.candidate = matrix.run_stage(stage, run.candidate);
    run.passed &= run.candidate.score >= stage.threshold;
  }
  return run;
}

Point PreparedUnit::after_cascade(const Peak& peak) const {
  return axes.moved(peak.at, run_cascade(peak.cell).candidate);
}

}  // namespace spinseek::follow
