// The order in which a stage of the cascade takes its photons, and the segments that it sums them
// in.
//
// Without a comb, segments are a third of the window long, and each pairs with its neighbours. With
// one, photons lie on a grid of time by orbital phase. The walk crosses that grid along orbital
// phase, in strips two cells wide, and may then cross it again along time.
#pragma once

#include <span>
#include <vector>

#include "app/space/method.h"

namespace spinseek::follow {

inline constexpr Ticks kWalkSegments = 3;

struct WalkSegment {
  std::vector<u32> photons;
  bool joined = false;  // to the one before
};

struct Walk {
  std::vector<WalkSegment> segments;  // none is empty
  // The sum of (w_j w_k)² over ordered pairs of photons that both crossings pair.
  double paired_twice = 0;
};

inline Ticks segment_length(const PlannedStage& stage) { return stage.window / kWalkSegments; }

// It leaves out the photons that are too light for the stage, and those that add little to its S.
Walk lay_walk(std::span<const Photon> photons, const PlannedStage& stage, Frequency spacing,
              u32 crossings);

}  // namespace spinseek::follow
