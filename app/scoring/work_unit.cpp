#include "app/scoring/work_unit.h"

#include <algorithm>

namespace spinseek {

std::vector<Photon> all_photons(const UnitContents& unit) {
  std::vector<Photon> all;
  std::ranges::merge(unit.workload.photons, unit.faint_photons, std::back_inserter(all),
                     arrives_earlier);
  return all;
}

double trial_flops(const Workload& workload, u64 pairs) {
  return 2.5 * workload.cells() * workload.log2_cells + kFlopsPerPhase * static_cast<double>(pairs);
}

}  // namespace spinseek
