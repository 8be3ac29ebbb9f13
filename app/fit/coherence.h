// How long, and where, a solution holds a pulsar's phase.
#pragma once

#include "app/photons/photon_list.h"

namespace spinseek {

struct Coherence {
  bool is_steady = false;       // the pulse is the same in every stretch
  int harmonic = 1;             // the strongest
  double window_seconds = 0;    // that gives it the highest S
  double amplitude = 0;         // of that harmonic, for a photon of weight 1
  double best_seconds = 0;      // the middle of the best stretch, from the epoch
  bool is_better_later = true;  // than that, as against earlier
};

Coherence coherence_of(const Folded& folded);

// Given the turns since the epoch: 1/2 or 1/3 if there is a pulse at that part of the spin, 2 or 3
// if it has only such harmonics, and else 1.
double likelier_spin_ratio(const std::vector<double>& turns, const std::vector<double>& weights);

}  // namespace spinseek
