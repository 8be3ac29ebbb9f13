// The sky positions and orbits of a search, in patches over which one metric holds well enough. A
// work unit carries this in place of its templates, so all that follows from it must give the same
// bits on every machine.
#pragma once

#include <functional>
#include <vector>

#include "app/space/lattice.h"
#include "app/space/parameters.h"
#include "app/space/priors.h"

namespace spinseek {

struct Patch {
  Box box{};
  Matrix metric = Matrix();  // over free(), in widths of the box, for a signal at 1 Hz
  bool snug = false;         // as a Lattice has it
  double fineness = 1;       // its mismatch is so many times less than the bank's

  // The Parameters that it spans. Those of the spin have steps of their own.
  std::vector<std::size_t> free() const;
  Lattice lattice(double hertz, double mismatch) const {
    return {metric.times(hertz * hertz), mismatch / fineness, snug};
  }
  // The product of its widths.
  double volume() const;
  // The metric is that of the patch's widest orbit. This is the share of it that its mean orbit
  // has.
  double tightness() const;
};

struct Tiling {
  std::vector<Patch> patches;
  // In patches, east and north are turned by this angle onto the metric's own axes, which keeps the
  // grid over a circle small where the metric is long and thin, as it is near the ecliptic.
  double sky_cosine = 1;
  double sky_sine = 0;

  // The cuts: only places within this radius are wanted, and orbits whose a1³ fb² is at most this,
  // if it is not 0.
  double sky_radius = 0;
  double mass_limit = 0;
  // Places must also lie within these. The ellipse is on the turned axes.
  EllipseForm ellipse{};
  OrbitEllipsoid orbits{};
  Range eccentricity{};  // zeros for no cut

  // The orbits of a bank file, if there is one. Each goes with every point of the patches.
  u64 rows = 0;
  std::function<void(Parameters&, u64 row)> put_row;

  bool has_prior_cuts() const {
    return ellipse.xx > 0 || orbits.dimensions() > 0 || eccentricity.high > 0;
  }
  bool has_cuts() const { return sky_radius > 0 || mass_limit > 0 || has_prior_cuts(); }
  // Whether any wanted place lies within `reach` of `at`.
  bool wanted(const Parameters& at, const Parameters& reach) const;
  // A place in a patch, with true east and north.
  Parameters unturned(Parameters at) const;
};

}  // namespace spinseek
