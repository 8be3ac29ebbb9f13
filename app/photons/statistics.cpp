#include "app/photons/statistics.h"

#include <vector>

#include "app/timing/vector.h"
#include "kernels/backend/taper.h"

namespace spinseek {

void RunningH::add(double phase_turns, double weight) {
  const std::complex<double> turn = std::polar(1.0, kRadiansPerTurn * phase_turns);
  std::complex<double> term = weight;
  for (std::complex<double>& sum : sums_) sum += term *= turn;
  variance_ += weight * weight;
}

HTest RunningH::test() const {
  HTest best;
  double z2 = 0;
  for (int m = 1; m <= kHTestHarmonics && variance_ > 0; ++m) {
    z2 += 2 * std::norm(sums_[m - 1]) / variance_;
    if (const double h = z2 - 4 * (m - 1); h > best.h) best = {h, m};
  }
  return best;
}

HTest h_test(std::span<const double> phase_turns, std::span<const double> weights) {
  RunningH running;
  for (std::size_t j = 0; j < weights.size(); ++j) running.add(phase_turns[j], weights[j]);
  return running.test();
}

Semicoherent semicoherent(std::span<const double> seconds, std::span<const double> phase_turns,
                          std::span<const double> weights, double window_seconds, int harmonic) {
  // Photons within 1/256 of a window are summed into one group, and the taper is taken between the
  // groups' mean times. That changes S by about 0.003, and bounds the work for each photon.
  constexpr double kGroupsPerWindow = 256;
  struct Group {
    double windows = 0;  // the mean time
    std::complex<double> sum;
    double squares = 0;
  };
  constexpr u32 kFull = 1U << 31;
  const Taper taper(to_ticks(1), {});
  std::vector<Group> groups;
  double sum = 0;
  double variance = 0;
  Semicoherent result;
  for (std::size_t earliest = 0, k = 0; k < seconds.size();) {
    const std::size_t start = k;
    Group group;
    for (; k < seconds.size() && seconds[k] - seconds[start] <= window_seconds / kGroupsPerWindow;
         ++k) {
      while (seconds[k] - seconds[earliest] >= window_seconds) ++earliest;
      result.pairs += k - earliest;
      const auto term = weights[k] * std::polar(1.0, kRadiansPerTurn * harmonic * phase_turns[k]);
      sum += (term * std::conj(group.sum)).real();
      variance += weights[k] * weights[k] * group.squares;
      group = {group.windows + seconds[k] / window_seconds, group.sum + term,
               group.squares + weights[k] * weights[k]};
    }
    group.windows /= static_cast<double>(k - start);
    for (auto other = groups.rbegin(); other != groups.rend() && group.windows - other->windows < 1;
         ++other) {
      const double share =
          taper.weigh(kFull, to_ticks(group.windows - other->windows)) / double{kFull};
      sum += share * (group.sum * std::conj(other->sum)).real();
      variance += share * share * group.squares * other->squares;
    }
    groups.push_back(group);
  }
  if (variance > 0) result.s = 2 * sum / std::sqrt(2 * variance);
  return result;
}

}  // namespace spinseek
