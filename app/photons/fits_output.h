// Makes the bytes of the FITS files that spinseek writes.
#pragma once

#include <span>

#include "app/photons/events.h"

namespace spinseek {

// Makes a geocentred FT1 file with TIME, ENERGY, RA, DEC and WEIGHT. The events are in time order,
// and there is at least one.
std::string geocentred_ft1(std::span<const Event> events, const SkyPosition& source);

// Copies an event file, with columns of phases and weights in place of any of ours that it had.
// Rows beyond `phases` get NaN. Throws InputError, which does not name the file.
std::string with_phase_column(const std::string& path, std::vector<double> phases,
                              std::vector<double> weights);

}  // namespace spinseek
