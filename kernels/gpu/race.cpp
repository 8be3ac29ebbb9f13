#include "kernels/gpu/race.h"

#include <algorithm>
#include <array>
#include <limits>

namespace spinseek::gpu {
namespace {

constexpr double kProbeWork = 0x1p24;
constexpr double kLongestRun = 0.04;
// A task allows a launch the same time.
constexpr double kLongestLaunch = 0.01;
// Where the host pays for each launch, shorter ones would take more than its share of a core.
constexpr double kShortestPaidLaunch = 0.004;
constexpr std::array<u64, 3> kShortLaunches{1 << 26, 1 << 25, 1 << 24};

constexpr double kClearWin = 0.96;
constexpr double kHopeless = 2.5;

}  // namespace

std::optional<Tactic> run_race(VariantTimer& timer, std::span<const Variant> variants,
                               const RaceTerms& terms) {
  const auto trials_for = [&](double wanted) {
    return static_cast<u64>(std::clamp(wanted, 1.0, static_cast<double>(terms.most_trials)));
  };
  Tactic winner;
  double best = std::numeric_limits<double>::infinity();
  const auto enter = [&](Tactic tactic, double pace) {
    if (pace >= kClearWin * best) return;
    winner = tactic;
    best = pace;
  };

  u64 trials = 0;
  double best_probe = best;
  for (const Variant variant : variants) {
    if (!timer.prepare(variant)) return std::nullopt;
    // Nothing is known yet of the card's speed, so this has the shortest launches.
    const double probe_trials = kProbeWork / terms.trial_work;
    const double probe = timer.pace(trials_for(probe_trials), probe_trials / 4);
    best_probe = std::min(best_probe, probe);
    if (probe > 2 * kHopeless * best_probe) continue;

    if (trials == 0) {
      trials = trials_for(std::min(kRaceWork / terms.trial_work, kLongestRun / probe));
    }
    const double long_launch = std::min(kLongestLaunch / probe, static_cast<double>(trials));
    const double pace = timer.pace(trials, long_launch);
    enter({variant}, pace);
    if (pace > kHopeless * best) continue;

    for (const u64 cells : kShortLaunches) {
      const double launch = static_cast<double>(cells) / terms.cells;
      const bool affordable = terms.cheap_launches || launch * pace >= kShortestPaidLaunch;
      if (affordable && 2 * launch <= long_launch)
        enter({variant, cells}, timer.pace(trials, launch));
    }
  }
  return winner;
}

}  // namespace spinseek::gpu
