// The faintest pulsar that a search would find: it must enter the cascade and pass it, or rank
// among the peaks that are followed up, and then reach a significant H. Injections check this
// model.
#pragma once

#include <span>
#include "app/photons/simulation.h"
#include "app/plan/bands.h"
#include "app/plan/pair_choice.h"
#include "app/plan/request.h"
#include "app/space/search_info.h"

namespace spinseek {

// What a search's sensitivity depends on, beside its photons and its box.
struct Prospects {
  PairSums sums;
  BandTotals totals;
  Depth depth;
  double followed = 0;               // peaks that are followed up, in all its units together
  double entry = 0;                  // the S that enters the cascade; 0 without one
  double growth = 1;                 // the window of the cascade's last stage, over the screen's
  double higher_order_mismatch = 0;  // from F2 and eccentricity, at the edge of their ranges
};

class DetectionModel {
 public:
  // `search` needs its harmonics and all that bears on significance.
  DetectionModel(std::span<const Photon> photons, const SearchInfo& search);

  Sensitivity sensitivity(const Prospects& prospects) const;
  // Returns the amplitude at which one harmonic would reach the follow-up often enough.
  static double least_amplitude(const Prospects& prospects);
  // Returns the amplitude of a harmonic below which no pulse is significant, however it is found.
  double significant_amplitude() const;

 private:
  std::vector<u32> harmonics_;
  double needed_h_;
  double squared_weights_ = 0;
};

// Returns what F2 and the eccentricity cost a statistic that has no steps in them, as the mismatch
// at the edge of their ranges and at the top frequency. The window and the comb are those without a
// taper that have the same spread of lags.
double higher_order_mismatch(const SearchRequest& request, double span_seconds,
                             double window_seconds, double comb_width);

// Returns ln N, where N is the number of independent trials in a fully coherent search of the box.
// The follow-up can try no more than that, whatever path it takes.
double log_coherent_trials(const PhotonSweeps& photons, const SearchInfo& search);

}  // namespace spinseek
