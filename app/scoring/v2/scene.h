// A unit with all that follows from it, made once for its crunching or its verifying.
#pragma once

#include "app/scoring/v2/axes.h"
#include "app/scoring/v2/result.h"
#include "kernels/backend/pairing.h"

namespace spinseek::v2 {

struct Scene {
  // `bare` is workload_of(of). The unit must outlive it. Throws InputError if no pairs pass the
  // cut.
  Scene(const WorkUnit& of, Workload bare);

  Peak describe(const ListedCell& cell, Level cascade_score) const;

  struct Run {
    Runner runner;
    bool passed;  // every rung's threshold
  };
  // Takes a cell up all the rungs that there are, on the host.
  Run run_cascade(const ListedCell& cell) const;

  const WorkUnit& unit;
  std::vector<Photon> photons;  // all of them
  Axes axes;
  Workload workload;  // with its cascade
  Pairing pairing;
};

}  // namespace spinseek::v2
