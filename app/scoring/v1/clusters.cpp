#include "app/scoring/v1/clusters.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spinseek::v1 {
namespace {

constexpr double kSpacecraftHertz = 1 / (95.5 * 60);
constexpr double kEarthSpeed = 1e-4;  // over that of light
constexpr int kHighestBrightHarmonic = 4;
constexpr int kHighestEchoHarmonic = 40;
// Sidebands fade about as the inverse of their number, and sidelobes as that of their distance.
constexpr double kNearSidebands = 3.2;
constexpr double kFarthestSidebands = 100;

double orbital_speed(const Parameters& at) {
  return std::abs(2 * std::numbers::pi * at[kA1] * at[kFb]);
}

// The most that the two templates' Doppler shifts differ by, as a part of the frequency.
double doppler_difference(const Parameters& a, const Parameters& b, double reach_seconds) {
  const double sky = std::abs(a[kEast] - b[kEast]) + std::abs(a[kNorth] - b[kNorth]);
  const double slip = std::abs(a[kFb] - b[kFb]) * (reach_seconds + std::abs(a[kTasc])) +
                      std::abs(a[kFb] * (a[kTasc] - b[kTasc]));
  const double orbit = std::abs(orbital_speed(a) - orbital_speed(b)) +
                       orbital_speed(a) * std::min(2 * std::numbers::pi * slip, 2.0);
  return kEarthSpeed * sky + orbit;
}

}  // namespace

bool is_ghost(const Peak& peak) { return peak.s < peak.binned_s / 2; }

Signal signal_of(const Peak& peak, const Box& box) {
  return {to_parameters(peak.frequency, peak.f1, peak.where, box), peak.s};
}

bool is_echo(const Signal& faint, const Signal& bright, const SearchSummary& search) {
  const double hertz = faint.at[kF0];
  if (hertz <= 0 || bright.at[kF0] <= 0) return false;
  const double contrast = std::clamp(bright.s / std::max(faint.s, 1.0), 1.0, kFarthestSidebands);
  const double doppler = hertz * doppler_difference(faint.at, bright.at, search.reach_seconds);
  const double spread =
      std::max(kNearSidebands, contrast) * (kSpacecraftHertz + 1 / search.window_seconds) +
      doppler + (doppler > 0 ? 2 * std::abs(bright.at[kFb]) : 0);
  for (int own = 1; own <= kHighestBrightHarmonic; ++own) {
    const double other = std::floor(hertz / bright.at[kF0] * own + 0.5);
    if (other < 1 || other > kHighestEchoHarmonic) continue;
    const double ratio = other / own;
    const double drift = std::abs(faint.at[kF1] - ratio * bright.at[kF1]) * search.reach_seconds;
    if (std::abs(hertz - ratio * bright.at[kF0]) <= spread + drift) return true;
  }
  return false;
}

std::vector<u32> unrelated_peaks(std::span<const Peak> peaks, const SearchInfo& search,
                                 std::size_t most) {
  std::vector<Signal> taken;
  std::vector<u32> places;
  for (u32 i = 0; i < peaks.size() && places.size() < most; ++i) {
    const Signal signal = signal_of(peaks[i], search.box);
    const auto echoes = [&](const Signal& other) { return is_echo(signal, other, search.summary); };
    if (is_ghost(peaks[i]) || std::any_of(taken.begin(), taken.end(), echoes)) continue;
    taken.push_back(signal);
    places.push_back(i);
  }
  return places;
}

}  // namespace spinseek::v1
