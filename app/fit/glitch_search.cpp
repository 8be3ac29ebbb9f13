#include "app/fit/glitch_search.h"

#include <algorithm>
#include <bit>

#include "app/fit/prior_grid.h"
#include "app/fit/unit_photons.h"

namespace spinseek {
namespace {

// These are fractions of F0 and of F1. The largest known glitches reach 3.3e-5, and about 1%.
constexpr double kLargestStep = 4e-5;
constexpr double kLargestSpinDownStep = 0.015;
constexpr double kLargestStepHertz = 1.5e-4;

constexpr double kMostBins = 1 << 18;
// A glitch makes the spin-down steeper, so few steps are tried the other way.
constexpr double kMostSpinDowns = 160;
constexpr int kMostBackward = 8;
constexpr double kPowerOverNoise = 4;

}  // namespace

std::optional<SpinStep> find_spin_step(const Folded& stretch, int harmonic,
                                       const std::vector<double>& spin, int direction) {
  const std::vector<double>& seconds = stretch.emitted_seconds;
  const std::vector<double>& weights = stretch.weights;
  const double span = seconds.back() - seconds.front();
  if (!(span > 0)) return std::nullopt;
  const double middle = seconds.front() + span / 2;

  // The transform is of twice the span, and only its lower half is sampled finely enough.
  const double wanted = 8 * span * harmonic * std::min(kLargestStep * spin[0], kLargestStepHertz);
  const std::size_t bins =
      std::bit_ceil(static_cast<std::size_t>(std::clamp(wanted, 256.0, kMostBins)));
  const auto reach = static_cast<int>(bins / 4);
  const double f1_step = 4 / (harmonic * span * span);
  const double f1_range = spin.size() > 1 ? kLargestSpinDownStep * std::abs(spin[1]) : 0;
  const auto f1_reach = static_cast<int>(std::min(f1_range / f1_step + 2, kMostSpinDowns));

  const int backward = std::min(f1_reach, kMostBackward);

  BinnedSpectrum spectrum((vector_of(seconds).array() - seconds.front()).max(0) / (2 * span), bins);
  SpinStep best{middle, 0, 0, std::log(2.0 * reach * (f1_reach + backward + 1))};
  float highest = 0;
  for (int k = -backward; k <= f1_reach; ++k) {
    const SpinStep tried{middle, 0, -direction * k * f1_step};
    spectrum.transform([&](Index j) {
      const double turns = harmonic * (stretch.phase_turns[j] + tried.turns(seconds[j]));
      return std::complex<float>(
          std::polar(weights[j], -kRadiansPerTurn * fraction_of_turn(turns)));
    });
    for (int bin = -reach; bin < reach; ++bin) {
      const float power = spectrum.power(bin);
      if (power <= highest) continue;
      highest = power;
      best.hertz = bin / (2 * span * harmonic);
      best.hertz_per_second = tried.hertz_per_second;
    }
  }
  if (highest / sum_of_squares(weights) < best.log_trials + kPowerOverNoise) return std::nullopt;
  return best;
}

}  // namespace spinseek
