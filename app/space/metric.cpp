#include "app/space/metric.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "kernels/backend/pairing.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr double kTwoPi = 2 * std::numbers::pi;
constexpr u32 kGoldenFraction = 0x9e3779b9;  // its multiples spread evenly
constexpr double kLightSecondsPerUnit = 0x1p-21;

// The derivatives of a photon's phase, in turns.
Parameters phase_gradient(const Photon& photon, const Parameters& at) {
  const double seconds = to_seconds(photon.arrival);
  const double hertz = at[kF0];
  Parameters gradient{seconds, seconds * seconds / 2, hertz * photon.east * kLightSecondsPerUnit,
                      hertz * photon.north * kLightSecondsPerUnit};
  gradient[kF2] = gradient[kF1] * seconds / 3;
  if (at[kFb] != 0) {
    const double since_node = seconds - at[kTasc];
    const Turns phase = to_turns(at[kFb] * since_node);
    const double per_orbit = -kTwoPi * hertz * at[kA1] * fixed_cosine(phase, 30) * 0x1p-30;
    gradient[kA1] = -hertz * fixed_sine(phase, 30) * 0x1p-30;
    gradient[kFb] = per_orbit * since_node;
    gradient[kTasc] = -per_orbit * at[kFb];
    gradient[kEps1] = hertz * at[kA1] * fixed_cosine(2 * phase, 30) * 0x1p-31;
    gradient[kEps2] = -hertz * at[kA1] * fixed_sine(2 * phase, 30) * 0x1p-31;
  }
  return gradient;
}

}  // namespace

PairSample::PairSample(std::span<const Photon> photons, Ticks window, u32 size) {
  std::vector<u64> before(photons.size() + 1);  // the sum of the earlier photons' squared weights
  for (std::size_t j = 0; j < photons.size(); ++j) {
    before[j + 1] = before[j] + u64{photons[j].weight} * photons[j].weight;
  }
  const auto share = [&](std::size_t j, std::size_t end) {
    return static_cast<double>(static_cast<i64>(before[j + 1] - before[j])) *
           static_cast<double>(static_cast<i64>(before[end] - before[j + 1]));
  };
  sweep_pairs(photons, window,
              [&](std::size_t j, std::size_t end) { squared_weight_ += share(j, end); });

  const double stride = squared_weight_ / size;
  double next = stride / 2;
  double passed = 0;
  u32 fraction = 0;
  sweep_pairs(photons, window, [&](std::size_t j, std::size_t end) {
    for (passed += share(j, end); next < passed; next += stride) {
      fraction += kGoldenFraction;
      const double partners = static_cast<double>(before[end] - before[j + 1]);
      const u64 target = before[j + 1] + static_cast<u64>(partners * (fraction * 0x1p-32));
      const u64* after = std::upper_bound(&before[j + 1], &before[end], target);
      pairs_.push_back({photons[j], photons[after - before.data() - 1]});
    }
  });
}

Matrix PairSample::metric(const Parameters& at) const {
  std::array<Parameters, kParameterCount> sums{};
  for (const auto& [earlier, later] : pairs_) {
    Parameters change = phase_gradient(later, at);
    const Parameters start = phase_gradient(earlier, at);
    for (std::size_t a = 0; a < kParameterCount; ++a) {
      change[a] -= start[a];
      if (change[a] == 0) continue;
      for (std::size_t b = 0; b <= a; ++b) sums[a][b] += change[a] * change[b];
    }
  }
  const double scale =
      pairs_.empty() ? 0 : kTwoPi * kTwoPi / 2 / static_cast<double>(pairs_.size());
  Matrix metric(kParameterCount);
  for (std::size_t a = 0; a < kParameterCount; ++a) {
    for (std::size_t b = 0; b <= a; ++b) metric(a, b) = metric(b, a) = scale * sums[a][b];
  }
  return metric;
}

Matrix with_best_frequency(const Matrix& metric) {
  if (metric(kF0, kF0) <= 0) return metric;
  Matrix rest(kParameterCount);
  for (std::size_t a = kF1; a < kParameterCount; ++a) {
    for (std::size_t b = kF1; b < kParameterCount; ++b) {
      rest(a, b) = metric(a, b) - metric(a, kF0) * metric(b, kF0) / metric(kF0, kF0);
    }
    rest(a, a) = std::max(rest(a, a), 0.0);
  }
  return rest;
}

Ticks coherent_window(std::span<const Photon> photons) {
  constexpr u64 kLongest = std::numeric_limits<Ticks>::max();
  const u64 span = static_cast<u64>(photons.back().arrival) - photons.front().arrival;
  return static_cast<Ticks>(2 * std::min(span, kLongest / 2));
}

}  // namespace spinseek
