#include "kernels/backend/pairing.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"

namespace spinseek {
namespace {

struct PairList {
  std::vector<PairIndex> indices;
  std::vector<PairTerms> terms;
};

// Lists the pairs whose earlier photon is from `first` on and before `last`. `count` is that of all
// the lists together.
PairList tapered_pairs(const Workload& workload, std::size_t first, std::size_t last,
                       std::atomic<u64>& count) {
  const std::vector<Photon>& photons = workload.photons;
  const Taper taper(workload.window, workload.comb);
  PairList list;
  sweep_pairs(photons, 2 * workload.window, [&](std::size_t j, std::size_t end) {
    if (j < first || j >= last) return;
    const std::size_t before = list.terms.size();
    for (std::size_t k = j + 1; k < end; ++k) {
      const u32 full = pair_weight(photons[j].weight, photons[k].weight);
      if (full < workload.least_pair_weight) continue;
      const Ticks lag = photons[k].arrival - photons[j].arrival;
      const u32 weight = taper.weigh(full, lag);
      if (weight < workload.least_pair_weight) continue;
      for (u32 tap = 0; tap < workload.taps; ++tap) {
        list.indices.push_back({static_cast<u32>(j), static_cast<u32>(k)});
        list.terms.push_back({weight, taper.orbits(lag) * workload.comb.gap});
      }
    }
    if ((count += list.terms.size() - before) > kMaxTaperedPairs) {
      throw InputError("over {} pairs of photons pass the cut", kMaxTaperedPairs / workload.taps);
    }
  });
  return list;
}

}  // namespace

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

// Each thread lists the pairs of a run of the earlier photons.
void Pairing::list(const Workload& workload) {
  constexpr u64 kWorthAThread = 1 << 19;  // pairs to look at
  const u64 parts =
      std::min<u64>(ThreadAllowance::now(),
                    1 + count_pairs(workload.photons, 2 * workload.window) / kWorthAThread);
  std::atomic<u64> count = 0;
  std::vector<PairList> lists = parallel_map(parts, [&](std::size_t part) {
    const std::size_t photons = workload.photons.size();
    return tapered_pairs(workload, photons * part / parts, photons * (part + 1) / parts, count);
  });
  if (count == 0) throw InputError("no pair of photons passes the cut");
  indices_ = std::move(lists.front().indices);
  terms_ = std::move(lists.front().terms);
  for (const PairList& more : std::span(lists).subspan(1)) {
    indices_.insert(indices_.end(), more.indices.begin(), more.indices.end());
    terms_.insert(terms_.end(), more.terms.begin(), more.terms.end());
  }
  u64 weights = 0;
  u64 squares = 0;
  for (std::size_t pair = 0; pair < terms_.size(); pair += workload.taps) {
    weights += terms_[pair].weight;
    squares += u64{terms_[pair].weight} * terms_[pair].weight;
  }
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
