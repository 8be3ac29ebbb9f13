// The task that speeds are quoted on, sized like one of Einstein@Home's: seeded noise.
#pragma once

#include "app/unit/result.h"

namespace spinseek {

// The defaults make the reference task: 283,000 pairs and 66,871 trials of an 8 Hz band.
struct ReferenceShape {
  u32 photons = 9000;  // over 3e8 s, in a window of 2^21 s
  u32 log2_cells = 24;
  u32 f1_count = 41;
  u32 templates = 1631;
  bool isolated = false;  // the templates are sky positions rather than orbits
};

Workload reference_workload(const ReferenceShape& shape = {});

// The same as a work unit with plain pairs and no follow-up, which is all that the library recipe
// does in other programs.
WorkUnit reference_unit(const ReferenceShape& shape = {});

// The same trials as a planned search runs them: with tapered pairs, finer cells, unused band
// edges, a cascade and a follow-up.
WorkUnit planned_reference_unit(const ReferenceShape& shape, double oversample,
                                double band_fraction, u32 followed);

// A unit at the depth that a minute or two of a large GPU reaches for a millisecond pulsar. An
// orbit gets a comb.
WorkUnit deep_search_unit(const ReferenceShape& shape);

}  // namespace spinseek
