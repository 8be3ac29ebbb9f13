#include "app/space/stage_schedule.h"

#include <algorithm>
#include <cmath>

namespace spinseek {
namespace {

constexpr double kWidestComb = 0.55;

}  // namespace

Level to_level(double s) { return static_cast<Level>(std::lround(s * SS_LEVELS_PER_SIGMA)); }

// A pulsar's S rises faster than the thresholds, which leaves room for one that is unsteady. A
// comb's first stages read their photons only once, and so lose more of it.
PlannedStage StageSchedule::stage(double growth, u32 least_weight) const {
  const double width = comb * growth;
  const double octaves = std::log2(growth);
  const double lag = comb < 1 ? 1.2 + std::max(1.4 - 1.6 * octaves, 0.0) : 0.7;
  // Hardly any noise comes as far as the top, where a wandering orbit's S has stopped rising.
  const double top = comb < 1 ? 6.7 : 8.0;
  const double rise = std::min(octaves * (1.25 + 0.027 * octaves * octaves), top);
  return {to_ticks(window * std::max(width, 1.0)),
          width <= kWidestComb ? static_cast<Turns>(std::min(width, 0.5) * 0x1p32) : 0,
          least_weight, to_level(entry - lag + rise)};
}

double StageSchedule::kept(double growth) const {
  return comb < 1 ? 1.05 / std::pow(growth, 0.85) : 0.8 / std::pow(growth, 0.35);
}

}  // namespace spinseek
