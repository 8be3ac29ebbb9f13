// Converts between photon lists and arrays in memory, such as Python's.
#pragma once

#include <span>
#include <vector>

#include "app/photons/read_photons.h"

namespace spinseek {

// Each time is whole + fraction: an MJD, or seconds if the options have `seconds_from`. It is in
// TDB at the barycentre, and in TT elsewhere.
struct PhotonArrays {
  std::span<const double> whole;
  std::span<const double> fraction;
  std::span<const double> weights;  // may be empty
};

// Reads the arrays as if they were the columns of a text list. Throws InputError.
PhotonList read_arrays(const PhotonArrays& arrays, const ReadOptions& options);

// Each photon's time in the list's own frame: TDB at the barycentre, and TT elsewhere.
std::vector<Mjd> times_in_frame(const PhotonList& list);

}  // namespace spinseek
