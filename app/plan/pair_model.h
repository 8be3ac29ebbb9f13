// What a taper and a pair cut would leave, without listing any pair: quick and smooth, for
// comparing many choices. It takes a photon's weight to have nothing to do with its time.
#pragma once

#include <array>

#include "app/plan/pair_choice.h"

namespace spinseek {

class PairModel {
 public:
  // The source must outlive it.
  PairModel(const SearchPhotons& source, std::size_t max_photons, double lowest_hertz);

  // With a strength of 0 if there are no pairs.
  PairSums sums(const Depth& depth) const;
  // A small one, with the same rms lag, and distance from whole orbits.
  PairSample sample(const Workload& lag_axis, const PairSums& sums) const;

 private:
  // Weights fall by a fixed ratio from bin to bin.
  static constexpr std::size_t kBins = 96;

  const PhotonSweeps& sweeps_;
  double lowest_hertz_;
  std::array<double, kBins> products_{};  // the share of pairs with each product of weights
  double mean_squared_product_ = 0;
  double heavy_share_ = 1;  // of the pairs: those that give nearly all of a pulsar's S
};

}  // namespace spinseek
