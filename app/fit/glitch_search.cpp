#include "app/fit/glitch_search.h"

#include <algorithm>
#include <bit>

#include "app/fit/prior_grid.h"
#include "app/fit/unit_photons.h"
#include "base/parallel.h"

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
  const double log_trials = std::log(2.0 * reach * (f1_reach + backward + 1));

  // Each thread takes a run of the spin-downs, with a transform of its own.
  const int tries = backward + f1_reach + 1;
  const int runs = std::min(static_cast<int>(ThreadAllowance::now()), tries);
  const auto tops = parallel_map(runs, [&](std::size_t number) {
    const int run = static_cast<int>(number);
    BinnedSpectrum spectrum((vector_of(seconds).array() - seconds.front()).max(0) / (2 * span),
                            bins);
    std::pair<float, SpinStep> top;
    for (int k = run * tries / runs; k < (run + 1) * tries / runs; ++k) {
      const SpinStep tried{middle, 0, -direction * (k - backward) * f1_step};
      spectrum.transform([&](Index j) {
        const double turns = harmonic * (stretch.phase_turns[j] + tried.turns(seconds[j]));
        return std::complex<float>(
            std::polar(weights[j], -kRadiansPerTurn * fraction_of_turn(turns)));
      });
      for (int bin = -reach; bin < reach; ++bin) {
        const float power = spectrum.power(bin);
        if (power > top.first)
          top = {power, {middle, bin / (2 * span * harmonic), tried.hertz_per_second, log_trials}};
      }
    }
    return top;
  });
  const auto [highest, best] = std::ranges::max(tops, {}, &std::pair<float, SpinStep>::first);
  if (highest / sum_of_squares(weights) < log_trials + kPowerOverNoise) return std::nullopt;
  return best;
}

}  // namespace spinseek
