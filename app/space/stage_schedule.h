// The windows and thresholds of a cascade's stages, chosen together by injections on real photon
// times for the most pulsars found in a given time.
#pragma once

#include <array>

#include "app/space/method.h"

namespace spinseek {

// How much longer than the screen's a stage's window is, or how much wider its comb. A candidate
// must move onto the peak as that narrows, so the first steps are small.
inline constexpr std::array kStageGrowths{1.2,  1.5,  1.9,   2.4,   3.0,   3.8,  4.8,
                                          6.3,  8.0,  11.0,  16.0,  23.0,  32.0, 45.0,
                                          64.0, 90.0, 128.0, 180.0, 256.0, 512.0};

// A stage chooses among the photons that hold this share of the sum of squared weights.
inline constexpr double kStagePhotonShare = 0.96;

// The stages that follow a screen of this window and comb. A comb of 1 is none.
struct StageSchedule {
  double window = 0;
  double comb = 1;
  double entry = 0;

  // The comb widens until it is gone, and then the window grows.
  PlannedStage stage(double growth, u32 least_weight) const;
  // The share of the noise that reaches that stage and passes it.
  double kept(double growth) const;
};

Level to_level(double s);

}  // namespace spinseek
