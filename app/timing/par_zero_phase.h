// Phase 0 in a par file: a radio pulse's arrival, given by TZRMJD, TZRSITE and TZRFRQ.
#pragma once

#include "app/timing/par_terms.h"
#include "app/timing/timing_model.h"

namespace spinseek {

// When a photon that left with that pulse reaches the barycentre. The model needs only its
// position, spin and epoch. Throws InputError.
std::optional<Mjd> read_zero_phase(ParTerms& terms, const TimingModel& model,
                                   std::vector<std::string>& warnings);

}  // namespace spinseek
