// What planning needs from sweeps of all the photons. Each is slow for a long list and is asked for
// many times, so it is made once, and windows share the nearest of a ladder.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "app/space/eras.h"
#include "app/space/metric.h"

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

  // Those of a mean era.
  PairSums in_one_of(u32 eras) const;
};

// It is for one thread at a time.
class PhotonSweeps {
 public:
  // The photons are by arrival. `largest_weight` is what SS_MAX_WEIGHT stands for.
  PhotonSweeps(std::vector<Photon> photons, double largest_weight);

  const std::vector<Photon>& photons() const { return photons_; }

  // Of all the pairs within half of this window, with no taper.
  PairSums untapered_sums(double window_seconds) const;
  // A small draw of those pairs.
  PairSample sample(double window_seconds) const;
  // A draw of pairs at any lag.
  const PairSample& coherent_sample() const;

  // Moves a draw of pairs, each with its lag, into the era that is farthest from the epoch.
  PairSample in_one_of(u32 eras, const PairSample& sample) const;
  // The era that has the least sum of squared weights, and its share of that sum.
  std::pair<Era, double> sparsest_of(u32 eras) const;

  struct Cut {
    u32 least_weight = 0;
    double photons = 0;
  };
  // The fewest that have this share of the sum of squared weights, up to what a stage can take.
  Cut heaviest(double share) const;

 private:
  struct Rung {
    std::mutex mutex;
    std::optional<PairSums> sums;
    std::optional<PairSample> sample;
  };
  struct NearestRung {
    Rung& rung;
    Ticks window;
    double stretch;  // from its window to the one that was asked for
  };
  NearestRung rung_near(double window_seconds) const;
  PairSums sweep_sums(Ticks window) const;

  std::vector<Photon> photons_;
  double largest_weight_;
  std::vector<u32> weights_;     // heaviest first
  std::vector<double> squares_;  // summed up to each
  mutable std::mutex mutex_;     // guards all below
  mutable std::map<long, Rung> rungs_;
  mutable std::optional<PairSample> coherent_;
  mutable std::map<u32, std::pair<Era, double>> sparsest_;
};

}  // namespace spinseek
