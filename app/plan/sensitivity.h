// The faintest pulsar that a search would find: it must enter the cascade and pass it, or rank
// among the peaks that are followed up, and then reach a significant H. Injections check this
// model.
#pragma once

#include <span>
#include "app/photons/simulation.h"
#include "app/plan/cascade_design.h"
#include "app/space/search_info.h"

namespace spinseek {

// What a search's sensitivity depends on, beside its photons and its box.
struct Prospects {
  PairSums sums;
  BandTotals totals;
  Depth depth;
  double followed = 0;  // peaks that are followed up, in all its units together
  const CascadeDesign& cascade;
  const DrawnPulsars& pulsars;
};

enum class Clocks { real, perfect };

class DetectionModel {
 public:
  // `search` needs its harmonics and all that bears on significance.
  DetectionModel(std::span<const Photon> photons, const SearchInfo& search);

  Sensitivity sensitivity(const Prospects& prospects, Clocks clocks) const;
  // Returns the amplitude at which one harmonic would reach the follow-up often enough.
  static double least_amplitude(const Prospects& prospects, Clocks clocks);
  // That amplitude for a typical pulsar. The lower it is, the more pulsars a search finds.
  static double typical_amplitude(const Prospects& prospects);
  // Returns the amplitude of a harmonic below which no pulse is significant, however it is found.
  double significant_amplitude() const;

 private:
  std::vector<u32> harmonics_;
  double needed_h_;
  double needed_loose_h_;
  double squared_weights_ = 0;
};

// Returns ln N, where N is the number of independent trials in a fully coherent search of the box.
// The follow-up can try no more than that, whatever path it takes.
double log_coherent_trials(const PhotonSweeps& photons, const SearchInfo& search);

}  // namespace spinseek
