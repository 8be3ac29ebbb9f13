#include "kernels/backend/pairing.h"

#include <cmath>

namespace spinseek {
u64 count_pairs(std::span<const Photon> photons, Ticks window) {
  u64 pairs = 0;
  sweep_pairs(photons, window, [&](std::size_t j, std::size_t end) { pairs += end - j - 1; });
  return pairs;
}

Pairing::Pairing(std::span<const Photon> photons, Ticks window) {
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
