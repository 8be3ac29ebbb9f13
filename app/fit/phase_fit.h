// From phases that are right to a small part of a turn, to a timing model with the terms that the
// photons call for. It maximises the likelihood of a pulse template that is fitted along with them.
#pragma once

#include "app/fit/last_fit.h"

namespace spinseek {

struct ConnectedPhases {
  std::vector<double> added_turns;  // to each photon's phase under the start's model
  std::vector<Mjd> glitches{};
};

struct PhaseFit {
  LastFit fit;
  double log_evidence = 0;  // against unpulsed photons
};

// How many waves of timing noise such photons can tell.
int spin_waves_for(double log_likelihood);

PhaseFit fit_phases(const FitStart& start, const UnitPhotons& photons,
                    const ConnectedPhases& connected);

}  // namespace spinseek
