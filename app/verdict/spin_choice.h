// Chooses between a fitted spin and its multiples and fractions. H alone cannot, since it favours
// twice the spin of a narrow double pulse. docs/explanation/verdicts.md has the rule.
#pragma once

#include <span>

#include "app/fit/last_fit.h"
#include "app/plan/known_pulsars.h"

namespace spinseek {

// Returns the fit at the spin that the photons support, which is often `fit` itself. Where they
// cannot tell, it has a `likelier_spin_ratio` and a warning.
LastFit at_true_spin(const FitStart& start, const LastFit& fit, const SearchInfo& search,
                     const UnitPhotons& photons, std::span<const KnownPulsar> known);

}  // namespace spinseek
