// Photons as arrays in memory, in and out.
#pragma once

#include <span>
#include <vector>

#include "app/photons/read_photons.h"

namespace spinseek {

// MJDs, or seconds if the options have `seconds_from`. They are in TDB at the barycentre, and in TT
// elsewhere.
struct PhotonArrays {
  std::span<const double> whole;     // of each time
  std::span<const double> fraction;  // the rest of it
  std::span<const double> weights;   // or none
};

// By the rules for a text list, whose rows these are. Throws InputError.
PhotonList read_arrays(const PhotonArrays& arrays, const ReadOptions& options);

// Each photon's time in the list's own frame: TDB at the barycentre, and TT elsewhere.
std::vector<Mjd> times_in_frame(const PhotonList& list);

}  // namespace spinseek
