#include "app/merge/duplicates.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spinseek {
namespace {

constexpr double kSpacecraftHertz = 1 / (95.5 * 60);
constexpr double kEarthSpeed = 1e-4;  // over that of light
constexpr int kHighestBrightHarmonic = 4;
constexpr int kHighestDuplicateHarmonic = 40;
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

bool is_binning_alias(const Peak& peak) { return peak.s < peak.binned_s / 2; }

bool is_duplicate(const Signal& faint, const Signal& bright, const SearchSummary& search) {
  const double hertz = faint.at[kF0];
  if (hertz <= 0 || bright.at[kF0] <= 0) return false;
  const double contrast = std::clamp(bright.s / std::max(faint.s, 1.0), 1.0, kFarthestSidebands);
  const double doppler = hertz * doppler_difference(faint.at, bright.at, search.reach_seconds);
  const double spread =
      std::max(kNearSidebands, contrast) * (kSpacecraftHertz + 1 / search.window_seconds) +
      doppler + (doppler > 0 ? 2 * std::abs(bright.at[kFb]) : 0);
  for (int own = 1; own <= kHighestBrightHarmonic; ++own) {
    const double other = std::floor(hertz / bright.at[kF0] * own + 0.5);
    if (other < 1 || other > kHighestDuplicateHarmonic) continue;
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
    const Signal signal = signal_of(peaks[i]);
    const auto duplicates = [&](const Signal& other) {
      return is_duplicate(signal, other, search.summary);
    };
    if (is_binning_alias(peaks[i]) || std::any_of(taken.begin(), taken.end(), duplicates)) continue;
    taken.push_back(signal);
    places.push_back(i);
  }
  return places;
}

// By the searched harmonic that puts it nearest the box, in f0 and then in f1.
Parameters likeliest_spin(const Parameters& signal, const SearchInfo& search) {
  const auto distance = [&](u32 harmonic) {
    const auto outside = [&](Parameter i) {
      const double value = signal[i] / harmonic;
      return std::abs(value - std::clamp(value, search.box[i].low, search.box[i].high));
    };
    return std::pair(outside(kF0), outside(kF1));
  };
  const u32 harmonic =
      search.harmonics.empty() ? 1 : std::ranges::min(search.harmonics, {}, distance);
  Parameters spin = signal;
  for (const Parameter i : {kF0, kF1, kF2}) {
    spin[i] = search.box[i].fixed() ? search.box[i].low : signal[i] * (1.0 / harmonic);
  }
  return spin;
}

}  // namespace spinseek
