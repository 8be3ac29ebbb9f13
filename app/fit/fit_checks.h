// What the photons say of a finished fit: whether they all fold, and when its glitches were.
#pragma once

#include "app/fit/pulse_template.h"
#include "app/photons/photon_list.h"
#include "app/timing/timing_model.h"

namespace spinseek {

// Whether some stretch of the photons is far likelier with no pulse than with this one.
bool has_unfolded_stretch(const Folded& folded, const PulseTemplate& pulse);

// Returns the rms distance in seconds of the glitch's true date from its own. `folded` is by the
// model that has the glitch, whose epoch this is.
double glitch_date_sigma(const Glitch& glitch, Mjd epoch, const Folded& folded,
                         const PulseTemplate& pulse);

}  // namespace spinseek
