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
  u32 kept = 0;  // the finalists that a unit keeps

  double visits_per_cell = 0;  // that noise should cost

  std::vector<Rung> rungs;
  std::vector<Visit> visits;
  std::vector<Link> links;  // with a tile of spare ones at the end
};

// Takes a runner up one rung, whether it passes or not.
Runner climb_rung(const Cascade& cascade, const Rung& rung, const Grid& grid, u32 log2_cells,
                  const Template& where, const Runner& runner);

}  // namespace spinseek
