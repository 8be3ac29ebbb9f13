// Turns phases that are right to a small part of a turn into a timing model, with the terms that
// the photons call for. It maximises the likelihood of a pulse template that is fitted as well.
#pragma once

#include "app/fit/last_fit.h"

namespace spinseek {

struct ConnectedPhases {
  std::vector<double> added_turns;  // what each photon's phase under the start's model must gain
  std::vector<Mjd> glitches{};
};

struct PhaseFit {
  LastFit fit;
  double log_evidence = 0;  // against unpulsed photons
};

// Returns how many waves of timing noise a pulsar with this log likelihood can show.
int spin_waves_for(double log_likelihood);

PhaseFit fit_phases(const FitStart& start, const UnitPhotons& photons,
                    const ConnectedPhases& connected);

}  // namespace spinseek
