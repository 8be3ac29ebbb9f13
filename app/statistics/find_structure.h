// Measures the gaps, bursts, flicker and clock steps in photon times, which can mimic a pulsar.
#pragma once

#include <span>

#include "app/photons/photon_list.h"
#include "app/space/time_structure.h"
#include "kernels/backend/workload.h"

namespace spinseek {

// `photons` are the list's own, at the barycentre and in order of arrival.
TimeStructure find_structure(const PhotonList& list, std::span<const Photon> photons);

// This form takes a list of any length, folded by a timing model. It leaves out the aliases.
TimeStructure find_structure(const PhotonList& list, const Folded& folded);

}  // namespace spinseek
