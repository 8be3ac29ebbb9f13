// Chooses the stages of a search's cascade, and their thresholds.
#pragma once

#include "app/plan/pair_choice.h"
#include "app/space/method.h"

namespace spinseek {

// The photons that stages take, by weight.
class StagePhotonCuts {
 public:
  explicit StagePhotonCuts(std::span<const Photon> photons);

  struct Cut {
    u32 least_weight = 0;
    double photons = 0;
  };
  // The fewest that have this share of the sum of squared weights, within the limit.
  Cut with_share(double share) const;

 private:
  std::vector<u32> weights_;     // heaviest first
  std::vector<double> squares_;  // summed up to each
};

struct CascadeDesign : PlannedCascade {
  double growth = 1;             // of the last stage's window and comb over the screen's
  double pass_share = 0;         // of the cells, in noise
  double all_stage_photons = 0;  // in all the stages
};

// `cells` are the whole search's. It has no stages if the depth asks for no cascade, or if the
// window is already a good part of the span.
CascadeDesign plan_cascade(const SearchRequest& request, const StagePhotonCuts& photons,
                           double span_seconds, const Depth& depth, const PairSums& sums,
                           double cells);

}  // namespace spinseek
