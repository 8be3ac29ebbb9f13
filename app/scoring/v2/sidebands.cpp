#include "app/scoring/v2/sidebands.h"

#include <algorithm>
#include <numbers>

#include "app/scoring/v2/climb.h"
#include "kernels/backend/units.h"

namespace spinseek::v2 {

Parameters spacecraft_alias(std::span<const Photon> photons, Ticks window) {
  constexpr Range kHertz{1 / (98.0 * 60), 1 / (92.0 * 60)};
  constexpr Range kHertzPerSecond{-2e-14, 2e-14};
  constexpr Ticks kFirstWindow = Ticks{1} << (17 + 32);  // whose peak spans those frequencies
  Parameters alias{1 / (95.3 * 60)};
  for (Ticks now = std::min(kFirstWindow, window);; now = std::min(2 * now, window)) {
    alias =
        climb(Statistic::semicoherent(photons, now), alias, {kHertz, kHertzPerSecond}, {3, 0.01})
            .at;
    if (now == window) return alias;
  }
}

std::vector<Parameters> spacecraft_hops(const Parameters& signal, const Parameters& alias) {
  std::vector<Parameters> places;
  for (const double side : {1, -1}) {
    Parameters& at = places.emplace_back(signal);
    at[kF0] += side * alias[kF0];
    at[kF1] += side * alias[kF1];
  }
  return places;
}

// An error of β radians of pulse phase, in any mix of axis and node, moves J_n(β)² of the power by
// n orbital frequencies.
std::vector<Parameters> orbit_hops(const Parameters& signal) {
  constexpr double kTwoPi = 2 * std::numbers::pi;
  constexpr std::array kBesselPeaks{1.84, 3.05};
  constexpr u32 kDirections = 8;
  const double node_speed = kTwoPi * signal[kFb] * signal[kA1];
  if (!(node_speed * node_speed > 0 && signal[kF0] > 0)) return {};
  std::vector<Parameters> places;
  for (std::size_t hop = 0; hop < 2 * kBesselPeaks.size() * kDirections; ++hop) {
    const std::size_t order = hop / kDirections / 2;
    const double side = hop / kDirections % 2 == 0 ? 1 : -1;
    const auto direction = static_cast<Turns>(hop * (0x100000000U / kDirections));
    const double error = 0x1p-30 * kBesselPeaks[order] / (kTwoPi * signal[kF0]);
    Parameters& at = places.emplace_back(signal);
    at[kF0] += side * static_cast<double>(order + 1) * signal[kFb];
    at[kA1] += error * fixed_cosine(direction, 30);
    at[kTasc] += error * fixed_sine(direction, 30) / node_speed;
  }
  return places;
}

}  // namespace spinseek::v2
