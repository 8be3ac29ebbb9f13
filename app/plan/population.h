// Where pulsars are in spin and spin-down: a smooth prior, fitted to known ones.
#pragma once

#include <vector>

#include "app/plan/known_pulsars.h"
#include "base/range.h"

namespace spinseek {

// A Gaussian in x = log10(f0) and y = log10(-f1).
struct PulsarGroup {
  double share = 0;
  double x = 0;
  double y = 0;
  double sigma_x = 1;
  double sigma_y = 1;
  double correlation = 0;

  KnownPulsar centre() const;
  double share_in(Range f0, Range f1) const;
};

struct Population {
  std::vector<PulsarGroup> groups;
  std::vector<KnownPulsar> pulsars;  // the report plots these
};

// The groups are fitted to the third LAT pulsar catalogue (Smith et al. 2023), and the pulsars are
// a few of its best known.
Population lat_population();

// Young and recycled pulsars are each split into up to three groups by spin. Known pulsars carry
// the bias of past searches, so each group is made wider than its members. Those that do not spin
// down are left out. Throws InputError if that leaves none.
Population fit_population(std::vector<KnownPulsar> pulsars);

}  // namespace spinseek
