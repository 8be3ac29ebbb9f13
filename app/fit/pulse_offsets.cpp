#include "app/fit/pulse_offsets.h"

#include <algorithm>

#include "app/statistics/distributions.h"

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

void measure(PulseOffset& offset, const Folded& folded, const PulseTemplate& pulse) {
  std::vector<double> turns(offset.end - offset.first);
  const auto height_at = [&](double shift) {
    for (std::size_t j = 0; j < turns.size(); ++j)
      turns[j] = folded.phase_turns[offset.first + j] - shift;
    return pulse.log_likelihood(turns,
                                std::span(folded.weights).subspan(offset.first, turns.size()));
  };
  double step = 0.05;
  for (const PulsePeak& peak : pulse.peaks()) step = std::min(step, peak.sigma_turns);
  offset.log_likelihood = height_at(0);
  const auto consider = [&](double shift) {
    const double height = height_at(shift);
    if (height <= offset.log_likelihood) return;
    offset.log_likelihood = height;
    offset.turns = shift;
  };
  for (int i = 0; i * step < 1; ++i) consider(i * step - 0.5);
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
  for (PulseOffset& offset : offsets) {
    offset.middle = middle_of(folded, pulse, offset);
    measure(offset, folded, pulse);
  }
  return offsets;
}

}  // namespace spinseek
