#include "app/screen/cost_model.h"

#include <algorithm>
#include <cmath>

namespace spinseek {
namespace {

constexpr double kSecondsPerNanosecond = 1e-9;
constexpr double kRescoresPerListedCell = 3;

// A run of f1 steps, with AVX2. Its own transform makes each cell dearer.
constexpr double kLongestRun = 2048;
constexpr double kCellsPerRun = 0x1p23;
constexpr double kRunCellFactor = 2;

// A GPU sums the pairs of a narrow band directly, for fewer f1 steps at once as the cells grow.
constexpr u32 kMostNarrowLog2Cells = 14;
constexpr double kNarrowPower = 0.66;

}  // namespace

double TaskShape::trial_seconds(const DeviceSpeed& speed) const {
  const double cells = 1U << log2_cells;
  return kSecondsPerNanosecond *
         (speed.cell * cells + (speed.pair + speed.spread_pair * cells * 0x1p-24) * pairs);
}

double TaskShape::template_seconds(const DeviceSpeed& speed) const {
  return kSecondsPerNanosecond * (speed.per_template + speed.template_pair * pairs);
}

double TaskShape::screen_seconds(const DeviceSpeed& speed, double templates, double trials) const {
  if (speed.narrow_pair > 0 && log2_cells <= kMostNarrowLog2Cells) {
    return trials * kSecondsPerNanosecond *
           (speed.cell * (1U << log2_cells) +
            speed.narrow_pair * pairs * std::exp2(kNarrowPower * (log2_cells - 10.0)));
  }
  double each = trial_seconds(speed);
  if (speed.run_pair > 0 && templates > 0 && trials > 0) {
    const double cells = 1U << log2_cells;
    const double steps = std::min({trials / templates, kLongestRun, kCellsPerRun / cells});
    each = std::min(each, kSecondsPerNanosecond * (kRunCellFactor * speed.cell * cells +
                                                   speed.run_pair * pairs / steps));
  }
  return templates * template_seconds(speed) + trials * each;
}

double TaskShape::cascade_seconds(const DeviceSpeed& speed, double trials, double stage_photons,
                                  bool has_orbit) const {
  const double exact =
      speed.stage_photon * stage_photons * (has_orbit ? speed.stage_orbit_factor : 1);
  return kSecondsPerNanosecond * std::min(speed.rough_entry_factor * exact,
                                          exact + speed.fine_cell * trials * (1U << log2_cells));
}

double TaskShape::rescore_seconds(const DeviceSpeed& speed, u32 list_length) const {
  return kSecondsPerNanosecond * speed.rescored_pair * pairs * kRescoresPerListedCell * list_length;
}

double host_follow_up_seconds(std::size_t photons, u32 followed, bool has_orbit) {
  if (followed == 0) return 0;
  const double readings = 5.0 * followed + 800;
  return kSecondsPerNanosecond * (has_orbit ? 20 : 10) * readings * static_cast<double>(photons);
}

}  // namespace spinseek
