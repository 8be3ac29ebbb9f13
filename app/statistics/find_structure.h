// Measures the time structure of a source's photons.
#pragma once

#include <span>

#include "app/photons/photon_list.h"
#include "app/space/time_structure.h"
#include "kernels/backend/workload.h"

namespace spinseek {

// `photons` are the list's at the barycentre, by arrival.
TimeStructure find_structure(const PhotonList& list, std::span<const Photon> photons);

// For a list of any length, under a timing model. It leaves out the aliases.
TimeStructure find_structure(const PhotonList& list, const Folded& folded);

}  // namespace spinseek
