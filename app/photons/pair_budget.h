// Keeps the photons of highest weight when there would be too many pairs.
#pragma once

#include <cstdint>

#include "app/photons/photon_list.h"

namespace spinseek {

struct PairCensus {
  // For any sky position, barycentred times give this many pairs, or a few less.
  std::uint64_t pairs = 0;
  // A pulsar's expected S is in proportion to this, the root of the sum of (w_j w_k)².
  double strength = 0;
};

// Counts the pairs whose lag is at most half of `window_seconds`, with no taper.
PairCensus census(const PhotonList& list, double window_seconds);

struct BestPhotons {
  PhotonList list;
  PairCensus before;
  PairCensus after;
  std::size_t dropped = 0;

  // Returns the fraction of a pulsar's expected S that is left.
  double sensitivity() const { return before.strength > 0 ? after.strength / before.strength : 1; }
};

// Drops the lowest weights, and equal weights evenly, until neither limit is passed.
BestPhotons keep_best(const PhotonList& list, double window_seconds, std::uint64_t max_pairs,
                      std::size_t max_photons = SIZE_MAX);

}  // namespace spinseek
