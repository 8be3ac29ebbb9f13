#include "app/scoring/v1/follow_schedule.h"

#include <algorithm>

#include "app/scoring/v1/metric.h"
#include "app/scoring/v1/sidebands.h"
#include "app/scoring/v1/spins.h"
#include "kernels/backend/units.h"

namespace spinseek::v1 {
namespace {

constexpr u32 kFinalists = 3;
constexpr u32 kScatterPerParameter = 8;
constexpr double kScatterRadius = 0.7;
constexpr double kSpinChoices = 4;
// By this stage a pulsar stands clear of its sidebands, and those are still sharp.
constexpr std::size_t kSidebandStage = 2;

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
    std::size_t hops = 0;
    if (kind != Kind::spin && (stages.size() == kSidebandStage || last_chance)) {
      stage.sideband_window =
          to_seconds(kind == Kind::coherent ? coherent_window(photons) / 2
                                            : kSegmentsPerWindow << log2_segment_ticks);
      hops = sideband_origins({}, search.box, stage.sideband_window).size();
    }
    const auto points = hops + stage.scatter_points + stage.arms.size() * (2 * parameters + 1);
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

}  // namespace spinseek::v1
