#include "app/space/time_structure.h"

#include <algorithm>
#include <cmath>

#include "kernels/common/follow.h"

namespace spinseek {
namespace {

// The entries of a table at the octaves on either side, and how far it lies toward the upper one.
struct BetweenOctaves {
  double below = 0;
  double above = 0;
  double along = 0;
};

BetweenOctaves look_up(const std::vector<double>& table, double hertz) {
  if (table.empty()) return {};
  int exponent = 0;
  const double fraction = std::frexp(std::max(hertz, 1e-30), &exponent);
  const auto entry = [&](int octave) {
    const int last = static_cast<int>(table.size()) - 1;
    return table[std::clamp(octave - TimeStructure::kLowestOctave, 0, last)];
  };
  return {entry(exponent - 1), entry(exponent), 2 * fraction - 1};
}

}  // namespace

double TimeStructure::bound(double hertz) const {
  const auto [below, above, along] = look_up(bounds, hertz);
  return below + (above - below) * along;
}

double TimeStructure::offset_from_clock(double hertz) const {
  constexpr double kObserversSpeed = 1.3e-4;  // over that of light
  if (hertz * clock_step < 0.5) return hertz;
  return std::max(std::abs(std::remainder(hertz, 1 / clock_step)) - kObserversSpeed * hertz, 0.0);
}

double TimeStructure::bound_with_clock(double hertz, double sweep) const {
  double squares = bound(hertz - sweep) * bound(hertz - sweep);
  for (u32 harmonic = 1; clock_step > 0 && harmonic <= SS_MAX_HARMONICS; ++harmonic) {
    const double signal = harmonic * hertz;
    if ((signal + harmonic * sweep) * clock_step < 0.5) continue;
    const double copy = bound(offset_from_clock(signal) - harmonic * sweep);
    squares += copy * copy;
  }
  return std::sqrt(squares);
}

// The bound allows for all of the power to fall in one window.
double TimeStructure::most_s(double hertz, double windows) const {
  const double amplitude = bound(offset_from_clock(hertz));
  return amplitude * amplitude / 2 * std::sqrt(std::max(windows, 1.0));
}

double TimeStructure::leak(double offset_hertz) const {
  if (bounds.empty() || !(bounds.front() > 0)) return 0;
  return std::min(bound(offset_hertz) * std::sqrt(SS_MAX_HARMONICS) / bounds.front(), 1.0);
}

double TimeStructure::noise_power(double hertz) const {
  const auto [below, above, along] = look_up(flicker, offset_from_clock(hertz));
  return 1 + std::max(below + (above - below) * along, 0.0);
}

}  // namespace spinseek
