#include "app/search/follow_schedule.h"

#include <algorithm>

#include "app/formats/units.h"
#include "app/search/metric.h"
#include "app/search/spins.h"

namespace spinseek {
namespace {

constexpr u32 kFinalists = 3;
constexpr u32 kScatterPerParameter = 8;
constexpr double kScatterRadius = 0.7;
constexpr double kSpinChoices = 4;
// By this stage a pulsar stands clear of its sidebands, and those are still sharp.
constexpr std::size_t kSidebandStage = 2;

// Noise can lift a sideband over its pulsar in the screen. These lead from one to the other, for
// any period that Fermi's orbit has had.
std::vector<double> sideband_hops(double window_seconds) {
  constexpr Range kOrbitHertz{1 / (96.0 * 60), 1 / (94.5 * 60)};
  constexpr double kMostSteps = 64;
  const auto steps =
      static_cast<int>(std::min(2 * window_seconds * kOrbitHertz.width(), kMostSteps)) + 1;
  std::vector<double> hops;
  for (int i = 0; i < steps; ++i) {
    const double hertz = kOrbitHertz.low + kOrbitHertz.width() * (i + 0.5) / steps;
    hops.insert(hops.end(), {hertz, -hertz});
  }
  return hops;
}

}  // namespace

double point_work(u32 harmonics) { return 1 + harmonics / 8.0; }

std::vector<FollowStage> follow_schedule(std::span<const Photon> photons, Ticks window,
                                         u32 followed, const SearchInfo& search) {
  if (followed == 0) return {};
  using Kind = FollowStage::Kind;
  const auto parameters = static_cast<u32>(signal_freedom(search).free.size());
  std::vector<FollowStage> stages;
  const auto add = [&](Kind kind, u32 log2_segment_ticks, std::vector<double> arms) {
    // Noise falls behind a signal as the window grows, so ever fewer tracks need go on.
    const auto halvings = std::min<std::size_t>(stages.size(), 31);
    FollowStage stage{kind,
                      log2_segment_ticks,
                      std::max(followed >> halvings, std::min(followed, kFinalists)),
                      kind == Kind::spin ? 0 : kScatterPerParameter * parameters,
                      kScatterRadius,
                      std::move(arms)};
    const bool last_chance = kind == Kind::coherent && stages.size() < kSidebandStage;
    if (kind != Kind::spin && (stages.size() == kSidebandStage || last_chance) &&
        !search.box[kF0].fixed()) {
      stage.hops = sideband_hops(to_seconds(kind == Kind::coherent
                                                ? coherent_window(photons) / 2
                                                : kSegmentsPerWindow << log2_segment_ticks));
    }
    const auto points =
        stage.hops.size() + stage.scatter_points + stage.arms.size() * (2 * parameters + 1);
    stage.work = static_cast<double>(stage.tracks * points) *
                 (kind == Kind::spin ? kSpinChoices * point_work(SS_MAX_HARMONICS) : 1);
    stages.push_back(std::move(stage));
  };

  u32 log2_ticks = 0;
  while ((kSegmentsPerWindow << log2_ticks) < window) ++log2_ticks;
  // The last of these windows is over half the span.
  for (; (Ticks{1} << log2_ticks) < coherent_window(photons) / (2 * kSegmentsPerWindow);
       ++log2_ticks) {
    add(Kind::semicoherent, log2_ticks, {0.35, 0.3});
  }
  add(Kind::coherent, 0, {0.35, 0.3, 0.2});
  // Narrow pulses make a peak in H several times narrower than the signal's own.
  add(Kind::spin, 0, {0.15, 0.1, 0.06, 0.04, 0.03, 0.02});
  return stages;
}

}  // namespace spinseek
