#include "kernels/backend/pairing.h"

#include <cmath>

#include "base/error.h"

namespace spinseek {
u64 count_pairs(std::span<const Photon> photons, Ticks window) {
  u64 pairs = 0;
  sweep_pairs(photons, window, [&](std::size_t j, std::size_t end) { pairs += end - j - 1; });
  return pairs;
}

Pairing::Pairing(std::span<const Photon> photons, Ticks window) { count(photons, window); }

Pairing::Pairing(const Workload& workload) {
  if (workload.least_pair_weight > 0) {
    list(workload);
  } else {
    count(workload.photons, workload.window);
  }
}

void Pairing::count(std::span<const Photon> photons, Ticks window) {
  first_pair_.reserve(photons.size() + 1);
  first_pair_.push_back(0);
  u64 weights = 0;
  double squares = 0;  // added in a fixed order, so the same everywhere
  sweep_pairs(photons, window, [&](std::size_t j, std::size_t end) {
    first_pair_.push_back(first_pair_.back() + static_cast<u32>(end - j - 1));
    u64 own_squares = 0;
    for (std::size_t k = j + 1; k < end; ++k) {
      const u64 weight = pair_weight(photons[j].weight, photons[k].weight);
      weights += weight;
      own_squares += weight * weight;
    }
    squares += static_cast<double>(own_squares);
  });
  set_scale(weights, squares);
}

void Pairing::list(const Workload& workload) {
  const std::vector<Photon>& photons = workload.photons;
  const Taper taper(workload.window, workload.comb);
  u64 weights = 0;
  u64 squares = 0;
  sweep_pairs(photons, 2 * workload.window, [&](std::size_t j, std::size_t end) {
    for (std::size_t k = j + 1; k < end; ++k) {
      const u32 full = pair_weight(photons[j].weight, photons[k].weight);
      if (full < workload.least_pair_weight) continue;
      const Ticks lag = photons[k].arrival - photons[j].arrival;
      const u32 weight = taper.weigh(full, lag);
      if (weight < workload.least_pair_weight) continue;
      if (terms_.size() == kMaxTaperedPairs) {
        throw InputError("over {} pairs of photons pass the cut", kMaxTaperedPairs / workload.taps);
      }
      for (u32 tap = 0; tap < workload.taps; ++tap) {
        indices_.push_back({static_cast<u32>(j), static_cast<u32>(k)});
        terms_.push_back({weight, taper.orbits(lag) * workload.comb.gap});
      }
      weights += weight;
      squares += u64{weight} * weight;
    }
  });
  if (terms_.empty()) throw InputError("no pair of photons passes the cut");
  set_scale(weights, static_cast<double>(squares));
}

void Pairing::set_scale(u64 weights, double squares) {
  if (squares > 0) sigma_per_weight_ = std::sqrt(2 / squares);
  largest_sigma_ = static_cast<double>(weights) * sigma_per_weight_;
}

double Pairing::sigma(i64 sum) const {
  return static_cast<double>(sum) * sigma_per_weight_ / (1 << SS_COSINE_BITS);
}

Level Pairing::level(i64 sum) const {
  return static_cast<Level>(std::floor(sigma(sum) * SS_LEVELS_PER_SIGMA));
}

}  // namespace spinseek
