// Which pairs a search screens.
#pragma once

#include "app/plan/search_photons.h"
#include "app/space/metric.h"
#include "kernels/backend/workload.h"

namespace spinseek {

struct PairChoice {
  Workload blank;  // with its photons, window, taper, comb and frequency step
  std::vector<Photon> faint;
  // These are of one era.
  PairSample sample;
  PairSums sums;
};

// Throws InputError if there are no pairs.
PairChoice choose_pairs(const SearchPhotons& source, const SearchRequest& request,
                        const Depth& depth);

// This over a frequency bounds the S that the edge of the lags brings there from zero frequency.
double sidelobe_hertz(const PairSums& sums, double window_seconds);

// Where weights are alike, keeping the heaviest pairs cuts the taper off, and that edge has
// sidelobes. They are harmless at this frequency if the window holds no more pairs than this.
double most_pairs_in_window(const Depth& depth, double lowest_hertz);

// A workload with only its window, comb and frequency step.
Workload lag_axis(const SearchRequest& request, const Depth& depth);

// The skewness with a taper, from that without.
double tapered_skewness(double untapered, double width, double comb_width);

}  // namespace spinseek
