// The order in which a stage of the cascade takes its photons, and the segments that it sums them
// in.
//
// Without a comb, segments are a third of the window long, and each pairs with its neighbours. With
// one, photons lie on a grid of time by orbital phase. The walk then crosses that grid twice, in
// strips two cells wide: once along orbital phase, and once along time.
#pragma once

#include <span>
#include <vector>

#include "app/space/method.h"

namespace spinseek::follow {

struct WalkSegment {
  std::vector<u32> photons;
  bool joined = false;  // to the one before
};

struct Walk {
  std::vector<WalkSegment> segments;  // none is empty
  // The sum of (w_j w_k)² over ordered pairs of photons that both crossings pair.
  double paired_twice = 0;
};

Walk lay_walk(std::span<const Photon> photons, const PlannedStage& stage, Frequency spacing);

}  // namespace spinseek::follow
