// Weights and cuts for one file's events. An InputError from here does not name the file.
#pragma once

#include <string>

#include "app/photons/events.h"

namespace spinseek {

// The width in degrees of the LAT's point-spread function (Bruel 2019, A&A 622, A108).
double psf_sigma_degrees(double energy_mev);
// That paper's simple weight, for a photon this far from the source.
double psf_weight(double energy_mev, double offset_degrees, double mu);

// Settles the weights, and says how in words. Events whose weight is NaN are dropped with a
// warning.
std::string assign_weights(EventFile& file, const ReadOptions& options,
                           const std::optional<SkyPosition>& source);

void apply_cuts(EventFile& file, const PhotonCuts& cuts, const std::optional<SkyPosition>& source);

}  // namespace spinseek
