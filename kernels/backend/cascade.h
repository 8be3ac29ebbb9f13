// A cascade's tables, and the plain loop that every back end must agree with.
#pragma once

#include <vector>

#include "kernels/common/cascade.h"

namespace spinseek {

struct Cascade {
  CascadeFrame frame{};
  bool orbits = false;  // whether any template has one
  // A cell enters if its canonical binned S reaches `entry`. A back end may let in others too, and
  // may leave out those of any bucket whose threshold has reached `bright`.
  Level entry = 0;
  Level bright = 0;
  u32 kept = 0;  // the most cells that a unit keeps of those that pass every stage

  double photons_per_cell = 0;  // the photons that noise should make the stages read, for each cell

  std::vector<Stage> stages;
  std::vector<StagePhoton> stage_photons;
  std::vector<Link> links;  // with a tile of spare ones at the end
};

// Scores a candidate in one stage and moves it, whether or not it passes the threshold.
CascadeCandidate run_stage(const Cascade& cascade, const Stage& stage, const Grid& grid,
                           u32 log2_cells, const Template& where,
                           const CascadeCandidate& candidate);

}  // namespace spinseek
