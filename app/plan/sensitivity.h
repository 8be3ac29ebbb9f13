// The faintest pulsar that a search would find: it must enter the cascade and pass it, or rank
// among the peaks that are followed up, and then reach a significant H. Injections check this
// model.
#pragma once

#include "app/photons/simulation.h"
#include "app/plan/bands.h"
#include "app/plan/pair_choice.h"

namespace spinseek {

// What a search's sensitivity depends on, beside its photons and its box.
struct Prospects {
  PairSums sums;
  BandTotals totals;
  double oversample = 1;
  double comb_oversample = 0;        // 0 without a comb
  double followed = 0;               // in all its units together
  double entry = 0;                  // to the cascade; 0 without one
  double growth = 1;                 // of the window up to its last rung
  double higher_order_mismatch = 0;  // at the edge of the ranges of F2 and eccentricity
};

class DetectionModel {
 public:
  // `search` needs its harmonics and all that bears on significance.
  DetectionModel(std::span<const Photon> photons, const SearchInfo& search);

  Sensitivity sensitivity(const Prospects& prospects) const;
  // The amplitude at which one harmonic would lead to the follow-up often enough.
  static double least_amplitude(const Prospects& prospects);
  // The amplitude below which a sinusoid is not significant, however it is found.
  double significant_amplitude() const;

 private:
  std::vector<u32> harmonics_;
  double needed_h_;
  double squared_weights_ = 0;
};

}  // namespace spinseek
