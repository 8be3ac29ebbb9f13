// Chooses the stages of a search's cascade, their thresholds, and the axes that they free.
#pragma once

#include "app/plan/bands.h"
#include "app/plan/pair_choice.h"
#include "app/plan/unsteadiness.h"
#include "app/space/method.h"

namespace spinseek {

// The thresholds leave room for a pulsar that keeps this share of what it had in the screen.
inline constexpr double kLeastKeptByStages = 0.7;

struct CascadeDesign : PlannedCascade {
  double growth = 1;             // of the last stage's window and comb over the screen's
  double pass_share = 0;         // of the cells, in noise
  double all_stage_photons = 0;  // in all the stages
  Hold last_hold{};              // the last stage's, or the screen's if there is none
  double slowness = 1;           // of a stage, for its further axes and its templates' rows
};

// The Hold of the screen.
Hold hold_of(const Depth& depth, const PairSums& sums);

// It has no stages if the depth asks for no cascade, or if the window is already a good part of an
// era.
CascadeDesign plan_cascade(const SearchRequest& request, const SearchPhotons& source,
                           const Depth& depth, const PairSums& sums, const BandTotals& totals,
                           const DrawnPulsars& pulsars);

}  // namespace spinseek
