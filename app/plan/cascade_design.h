// Chooses the stages of a search's cascade, and their thresholds.
#pragma once

#include "app/plan/pair_choice.h"
#include "app/space/method.h"

namespace spinseek {

struct CascadeDesign : PlannedCascade {
  double growth = 1;             // of the last stage's window and comb over the screen's
  double pass_share = 0;         // of the cells, in noise
  double all_stage_photons = 0;  // in all the stages
};

// `cells` are the whole search's. It has no stages if the depth asks for no cascade, or if the
// window is already a good part of the span.
CascadeDesign plan_cascade(const SearchRequest& request, const PhotonSweeps& photons,
                           double span_seconds, const Depth& depth, const PairSums& sums,
                           double cells);

}  // namespace spinseek
