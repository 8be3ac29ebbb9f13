// Tests whether a pulsar spins n times more slowly than a solution says.
//
// If it does not, the count of each photon's turns, modulo n, is random. So the slower spin's
// harmonics that are not multiples of n, the odd ones if n is 2, then hold only noise.
#pragma once

#include "app/fit/unit_photons.h"

namespace spinseek {

// Returns the same phases, at a whole multiple or a whole fraction of the spin.
TimingModel at_spin_ratio(const TimingModel& model, double ratio);

struct SpinFraction {
  TimingModel model;  // at the slower spin
  double h = 0;       // of those harmonics alone; noise reaches it with the chance exp(−0.4 H)
};
SpinFraction spin_fraction(const TimingModel& model, int n, const UnitPhotons& photons);

// A solution that slips by one turn somewhere, or holds in only a part of the span, cancels those
// harmonics. This gives their H in the best stretch, less what the choice of that gains from noise.
double fraction_h_in_best_stretch(const TimingModel& model, int n, const UnitPhotons& photons);

}  // namespace spinseek
