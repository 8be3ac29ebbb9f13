#include "app/plan/sensitivity.h"

#include <algorithm>
#include <cmath>

#include "app/plan/template_space.h"

namespace spinseek {
namespace {

// The high peaks of noise are about this much narrower than a unit of the metric.
constexpr double kTrialsPerUnitLength = 3;
constexpr double kCellsClimbed = 4;

// The follow-up tries 1, 2, 1/2 and 1/3 times a signal's frequency, and any searched harmonic.
std::size_t spins_tried(const SearchInfo& search) {
  if (search.box[kF0].fixed()) return 1;
  return 4 + std::ranges::count_if(search.harmonics, [](u32 harmonic) { return harmonic > 3; });
}

// The follow-up also tries sidebands. Each one that lies outside a narrow box adds another box.
double boxes_with_sidebands(const SearchInfo& search) {
  constexpr double kSpacecraftHertz = 1 / (95.0 * 60);
  const Box& box = search.box;
  if (box[kF0].fixed()) return 1;
  const auto outside = [&](double hertz) { return 2 * std::min(hertz / box[kF0].width(), 1.0); };
  double boxes = 1 + outside(kSpacecraftHertz) + 2 * outside(2 * box[kFb].high);
  for (const double alias : search.summary.structure.aliases) boxes += outside(alias);
  return boxes;
}

}  // namespace

double log_coherent_trials(const PhotonSweeps& photons, const SearchInfo& search) {
  const Box& box = search.box;
  const double harmonic = *std::max_element(search.harmonics.begin(), search.harmonics.end());
  std::vector<double> lengths;
  for (std::size_t i = 0; i < kParameterCount; ++i) {
    lengths.push_back(kTrialsPerUnitLength * box[i].width() * harmonic *
                      (i >= kEast && i != kF2 ? box[kF0].high : 1));
  }
  // A follow-up climbs a little beyond the box in frequency, and takes the f1 of any harmonic.
  const double window = search.summary.window_seconds;
  if (!box[kF0].fixed() && window > 0)
    lengths[kF0] += kTrialsPerUnitLength * kCellsClimbed / window;
  for (const Parameter i : {kF1, kF2}) {
    if (!box[i].fixed())
      lengths[i] = kTrialsPerUnitLength * hull(box[i], box[i].times(harmonic)).width();
  }
  // N = √det(1 + L g L), for the metric g and lengths L. The 1 counts a narrow range as one trial.
  Matrix metric = bounding_metric(box, photons.coherent_sample()).scaled(lengths);
  metric.add_to_diagonal(1);
  const Matrix root = reverse_cholesky(metric);
  double log_trials = std::log(search.harmonics.size() * spins_tried(search)) +
                      std::log(boxes_with_sidebands(search) * search.eras);
  for (std::size_t i = 0; i < kParameterCount; ++i)
    log_trials += std::log(std::max(root(i, i), 1.0));
  return log_trials;
}

}  // namespace spinseek
