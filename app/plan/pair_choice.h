// Which pairs a search screens.
#pragma once

#include "app/plan/search_photons.h"
#include "app/space/metric.h"
#include "kernels/backend/workload.h"

namespace spinseek {

// Sums over the pairs, in weights of at most 1, from which a pulsar's S and the noise follow.
struct PairSums {
  double count = 0;
  // A pulsar with amplitude a in a harmonic has S = sqrt(2) a² strength.
  double strength = 0;
  double skewness = 0;  // of S in noise
  // The window without a taper that has the same rms lag, over the window.
  double width = 1;
  double kept = 1;  // the part of a pulsar's S that the cuts leave
};

struct PairChoice {
  Workload blank;  // with its photons, window, taper, comb and frequency step
  std::vector<Photon> faint;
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

// Of all the pairs within half of this window. `largest_weight` is what SS_MAX_WEIGHT stands for.
PairSums untapered_sums(std::span<const Photon> photons, Ticks window, double largest_weight);

// The skewness with a taper, from that without.
double tapered_skewness(double untapered, double width, double comb_width);

}  // namespace spinseek
