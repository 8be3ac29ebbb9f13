// How long, and where, a solution holds a pulsar's phase.
#pragma once

#include "app/photons/photon_list.h"

namespace spinseek {

struct Coherence {
  bool is_steady = false;       // the pulse is the same in every stretch
  int harmonic = 1;             // the strongest
  double window_seconds = 0;    // the window that gives that harmonic the highest S
  double amplitude = 0;         // of that harmonic, for a photon of weight 1
  double best_seconds = 0;      // the middle of the best stretch, from the epoch
  bool is_better_later = true;  // whether more of the signal lies after that than before
};

Coherence coherence_of(const Folded& folded, double spin_hertz);

}  // namespace spinseek
