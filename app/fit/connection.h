// Connects a pulsar's phase from a guess that holds it only over some stretch.
#pragma once

#include "app/fit/coherence.h"
#include "app/fit/last_fit.h"

namespace spinseek {

struct Connection {
  std::vector<double> added_turns;  // what each photon's phase under the guess must gain
  std::vector<double> glitch_seconds;
  std::size_t first = 0;  // the photons from `first` up to `end` are connected
  std::size_t end = 0;
  double log_evidence = -1e300;
};

// `folded` has the phases of the start's guess. If nothing can be connected, `end` is 0.
Connection connect_phase(const FitStart& start, const UnitPhotons& photons, const Folded& folded,
                         const Coherence& coherence);

}  // namespace spinseek
