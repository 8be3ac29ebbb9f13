// A work unit with a pulsar in a known cell. It is made from integers alone, so it is the same on
// every machine, which a unit planned from simulated photons need not be.
#pragma once

#include "app/unit/result.h"

namespace spinseek {

struct SyntheticShape {
  u32 log2_cells = 12;
  u32 photons = 600;
  u32 pulsed_percent = 75;
  u32 templates = 3;
  u32 f1_count = 3;
  u64 seed = 1;
};

struct SyntheticUnit {
  WorkUnit unit;
  CellAddress pulsar;  // in the only band
};

SyntheticUnit synthetic_unit(const SyntheticShape& shape);

// A unit of noise, with thresholds so low that some candidates pass the whole cascade.
WorkUnit synthetic_cascade_unit(bool with_comb);

}  // namespace spinseek
