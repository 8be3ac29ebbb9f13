#include "app/fit/pulse_offsets.h"

#include <algorithm>

#include "app/fit/offset_track.h"
#include "app/statistics/distributions.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

double expected_gain(const Folded& folded, const PulseTemplate& pulse) {
  double sum = 0;
  for (const double weight : folded.weights) sum += pulse.gain(weight);
  return sum;
}

std::size_t middle_of(const Folded& folded, const PulseTemplate& pulse, const PulseOffset& offset) {
  double sum = 0;
  double total = 1e-300;
  for (std::size_t j = offset.first; j < offset.end; ++j) {
    sum += pulse.information(folded.weights[j]) * folded.emitted_seconds[j];
    total += pulse.information(folded.weights[j]);
  }
  std::size_t middle = offset.first;
  while (middle + 1 < offset.end && folded.emitted_seconds[middle] < sum / total) ++middle;
  return middle;
}

double height_of(const PulseOffset& offset, const Folded& folded, const PulseTemplate& pulse,
                 double shift) {
  const std::size_t count = offset.end - offset.first;
  return pulse.log_likelihood(std::span(folded.phase_turns).subspan(offset.first, count),
                              std::span(folded.weights).subspan(offset.first, count), shift);
}

// Climbs the stretch's own likelihood, from where the track has the pulse.
void measure(PulseOffset& offset, const Folded& folded, const PulseTemplate& pulse,
             const std::vector<float>& posterior) {
  const auto height_at = [&](double shift) { return height_of(offset, folded, pulse, shift); };
  const double grid_step = 1 / static_cast<double>(posterior.size());
  offset.turns =
      grid_step * static_cast<double>(std::ranges::max_element(posterior) - posterior.begin());
  offset.log_likelihood = height_at(offset.turns);
  const auto consider = [&](double shift) {
    const double height = height_at(shift);
    if (height <= offset.log_likelihood) return false;
    offset.log_likelihood = height;
    offset.turns = shift;
    return true;
  };
  double step = grid_step;
  while (consider(offset.turns + step) || consider(offset.turns - step)) continue;
  for (int halving = 0; halving < 10; ++halving) {
    const double from = offset.turns;
    step /= 2;
    consider(from + step);
    consider(from - step);
  }
  // The log likelihood falls by 2 at 2σ, which gives a less noisy σ than its curvature does.
  for (const double direction : {-1, 1}) {
    const auto beyond = [&](double reach) {
      return offset.log_likelihood - 2 - height_at(offset.turns + direction * reach);
    };
    double reach = step;
    while (reach < 0.5 && beyond(reach) <= 0) reach *= 2;
    offset.sigma_turns += root_in({reach / 2, reach}, beyond) / 4;
  }
  offset.turns = std::remainder(offset.turns, 1);
  for (std::size_t i = 0; i < posterior.size(); ++i) {
    const double apart = std::remainder(grid_step * static_cast<double>(i) - offset.turns, 1);
    if (std::abs(apart) < 4 * offset.sigma_turns + grid_step) offset.confidence += posterior[i];
  }
}

}  // namespace

std::size_t clear_stretches(const Folded& folded, const PulseTemplate& pulse, std::size_t most) {
  constexpr double kClearGain = 30;
  return static_cast<std::size_t>(
      std::clamp(expected_gain(folded, pulse) / kClearGain, 1.0, static_cast<double>(most)));
}

std::vector<PulseOffset> pulse_offsets(const Folded& folded, const PulseTemplate& pulse,
                                       std::size_t stretches) {
  const double each = expected_gain(folded, pulse) / static_cast<double>(stretches);
  std::vector<PulseOffset> offsets;
  double sum = 0;
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    if (offsets.size() < stretches && sum >= each * static_cast<double>(offsets.size())) {
      offsets.push_back({j});
    }
    offsets.back().end = j + 1;
    sum += pulse.gain(folded.weights[j]);
  }
  double narrowest = 0.03;
  for (const PulsePeak& peak : pulse.peaks()) narrowest = std::min(narrowest, peak.sigma_turns);
  const auto points = static_cast<std::size_t>(std::min(2 / narrowest, 400.0));
  OffsetGrid heights;
  for (const PulseOffset& offset : offsets) {
    stop_point();
    std::vector<float>& row = heights.emplace_back(points);
    for (std::size_t i = 0; i < points; ++i) {
      row[i] = static_cast<float>(
          height_of(offset, folded, pulse, static_cast<double>(i) / static_cast<double>(points)));
    }
  }
  const OffsetGrid posteriors = track_offsets(std::move(heights));
  for (std::size_t n = 0; n < offsets.size(); ++n) {
    offsets[n].middle = middle_of(folded, pulse, offsets[n]);
    measure(offsets[n], folded, pulse, posteriors[n]);
  }
  return offsets;
}

}  // namespace spinseek
