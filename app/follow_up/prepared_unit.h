// A work unit's search with the tables that follow from it, made once to crunch or to verify it.
#pragma once

#include "app/follow_up/axes.h"
#include "app/follow_up/candidates.h"
#include "app/space/method.h"
#include "kernels/backend/pairing.h"

namespace spinseek::follow {

struct PreparedUnit {
  // `screen` has its bands and no cascade yet. Throws InputError if no pairs pass the cut.
  PreparedUnit(SearchInfo info, Workload screen, PlannedCascade cascade, u32 most_followed,
               std::vector<Photon> all_photons);

  Peak describe(const ListedCell& cell, Level cascade_score) const;

  struct Run {
    CascadeCandidate candidate;
    bool passed;  // whether it reached the threshold of every stage
  };
  // Takes a cell through all the stages of the cascade, on the host.
  Run run_cascade(const ListedCell& cell) const;
  // Returns where those stages move a peak to.
  Point after_cascade(const Peak& peak) const;

  SearchInfo search;
  PlannedCascade planned;
  u32 followed;
  std::vector<Photon> photons;  // the screened and the faint of its era, by arrival
  // Those of them that hold nearly all of S, and the first and the last, which set the WanderBasis.
  std::vector<Photon> heavy;
  Axes axes;
  Workload workload;  // with its cascade
  Pairing pairing;
};

}  // namespace spinseek::follow
