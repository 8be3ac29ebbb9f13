// The mismatch metric: at an offset d from a signal, the part of S that is lost is about dᵀ g d,
//   g_ab = ½ Σ w_j² w_k² ∂_aΔΦ ∂_bΔΦ / Σ w_j² w_k²,   over pairs.
// It comes from the pairs themselves, so it holds for any exposure and orbital period. The
// follow-up climbs by it, so it must give the same bits on every machine.
#pragma once

#include <span>
#include <vector>

#include "app/space/matrix.h"
#include "app/space/parameters.h"

namespace spinseek {

// A fair draw of pairs, each with a chance in proportion to (w_j w_k)².
class PairSample {
 public:
  PairSample(std::span<const Photon> photons, Ticks window, u32 size);

  // This takes a draw that was made elsewhere.
  PairSample(std::vector<std::array<Photon, 2>> pairs, double squared_weight)
      : pairs_(std::move(pairs)), squared_weight_(squared_weight) {}

  const std::vector<std::array<Photon, 2>>& pairs() const { return pairs_; }
  // Σ (w_j w_k)² over all pairs, in a Photon's units. If it is 0, so is the metric.
  double squared_weight() const { return squared_weight_; }

  // Returns the metric over all Parameters, for a signal of frequency at[kF0].
  Matrix metric(const Parameters& at) const;

 private:
  std::vector<std::array<Photon, 2>> pairs_;
  double squared_weight_ = 0;
};

// The metric that remains if the frequency always takes its best value.
Matrix with_best_frequency(const Matrix& metric);

// A window in which all these photons pair with each other.
Ticks coherent_window(std::span<const Photon> photons);

}  // namespace spinseek
