// The larger parts of reading a par file. Both throw InputError.
#pragma once

#include "app/timing/par_terms.h"
#include "app/timing/timing_model.h"

namespace spinseek {

// Returns nothing for an isolated pulsar.
std::optional<Orbit> read_orbit(ParTerms& terms, const std::optional<SkyPosition>& position,
                                std::vector<std::string>& warnings);

// TZRMJD, TZRSITE and TZRFRQ give the arrival of a radio pulse at phase 0. This sets when a photon
// that left with it reaches the barycentre. The model needs only its position, spin and epoch.
void read_zero_phase(ParTerms& terms, TimingModel& model, std::vector<std::string>& warnings);

}  // namespace spinseek
