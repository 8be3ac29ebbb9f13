// Which spin a signal comes from. A band knows only signal frequencies, and a pulsar's fundamental
// is often the faintest of its harmonics.
#pragma once

#include <vector>

#include "app/scoring/v1/climber.h"
#include "app/scoring/v1/search_info.h"

namespace spinseek::v1 {

// A peak's parameters with exactly the frequency and spin-down that the user fixed, if any.
Parameters with_fixed_values(Parameters signal, const SearchInfo& search);

// What may change while the window grows.
Freedom signal_freedom(const SearchInfo& search);

struct SpinChoice {
  Parameters at{};
  double ratio = 1;  // of its frequency to the signal's
};

// The signal itself, twice it, a half, a third, and any searched harmonic's fundamental.
std::vector<SpinChoice> spin_choices(const Parameters& signal, const SearchInfo& search);

// What may change while its H is climbed.
Freedom spin_freedom(const SpinChoice& choice, const SearchInfo& search);

// What to add to a choice's H before comparing it with the others.
double spin_prior(const SpinChoice& choice, const SearchInfo& search);

}  // namespace spinseek::v1
