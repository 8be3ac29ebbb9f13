#include "app/scoring/v1/sidebands.h"

#include <algorithm>
#include <numbers>

namespace spinseek::v1 {
namespace {

constexpr double kTwoPi = 2 * std::numbers::pi;

// For any period that Fermi's orbit has had.
void add_spacecraft(std::vector<Parameters>& places, const Parameters& signal,
                    double window_seconds) {
  constexpr Range kOrbitHertz{1 / (96.0 * 60), 1 / (94.5 * 60)};
  constexpr double kMostSteps = 64;
  const auto steps =
      static_cast<int>(std::min(2 * window_seconds * kOrbitHertz.width(), kMostSteps)) + 1;
  for (int i = 0; i < steps; ++i) {
    const double hertz = kOrbitHertz.low + kOrbitHertz.width() * (i + 0.5) / steps;
    for (const double side : {hertz, -hertz}) places.emplace_back(signal)[kF0] += side;
  }
}

// An orbit that is wrong by β radians of pulse phase, in any mix of axis and node, puts J_n(β)² of
// the power n orbital frequencies away. A climb ends where that is largest.
void add_orbit(std::vector<Parameters>& places, const Parameters& signal) {
  constexpr std::array kBesselPeaks{1.84, 3.05};
  constexpr u32 kDirections = 12;
  const double speed = kTwoPi * signal[kFb] * signal[kA1];
  for (std::size_t n = 1; n <= kBesselPeaks.size(); ++n) {
    const double error = kBesselPeaks[n - 1] / (kTwoPi * std::max(signal[kF0], 1e-6));
    for (u32 i = 0; i < kDirections; ++i) {
      const Turns direction = i * (0xffffffffU / kDirections);
      Parameters at = signal;
      at[kA1] += error * fixed_cosine(direction, 30) * 0x1p-30;
      if (speed * speed > 0) at[kTasc] += error * fixed_sine(direction, 30) * 0x1p-30 / speed;
      const double hertz = static_cast<double>(n) * signal[kFb];
      for (const double side : {hertz, -hertz}) places.emplace_back(at)[kF0] += side;
    }
  }
}

}  // namespace

std::vector<Parameters> sideband_origins(const Parameters& signal, const Box& box,
                                         double window_seconds) {
  std::vector<Parameters> places{signal};
  if (box[kF0].fixed()) return places;
  add_spacecraft(places, signal, window_seconds);
  if (!box[kA1].fixed() && !box[kTasc].fixed()) add_orbit(places, signal);
  return places;
}

}  // namespace spinseek::v1
