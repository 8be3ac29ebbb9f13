// A simulated pulsar at a random place in a box, and whether a search finds it.
#pragma once

#include <functional>

#include "app/merge/merger.h"
#include "app/photons/simulation.h"
#include "app/plan/plan.h"

namespace spinseek {

struct InjectionSetup {
  Simulation observation;  // without pulsars
  TimingModel known;
  Mjd epoch;
  SearchRequest request;
  Depth depth;
};

struct InjectionOutcome {
  bool found = false;            // as a significant candidate, at its spin or a simple multiple
  bool right_spin = false;       // and at its spin
  u32 false_alarms = 0;          // other significant candidates
  double log10_false_alarm = 0;  // the least of any candidate
};

using Cruncher = std::function<Result(const WorkUnit&)>;

// Evenly over the box, and over the circle of sky in it.
Parameters random_place(const Box& box, u64 seed, const SearchPriors& priors = {},
                        Range eccentricity = {});

// A pulsed fraction of 0 gives noise alone.
InjectionOutcome inject(const InjectionSetup& setup, Profile profile, double pulsed_fraction,
                        u64 seed, const Cruncher& crunch_unit);

}  // namespace spinseek
