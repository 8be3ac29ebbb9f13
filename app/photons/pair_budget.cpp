#include "app/photons/pair_budget.h"

#include <algorithm>
#include <bit>

namespace spinseek {
namespace {

struct Entry {
  double seconds;
  float weight;
  std::uint32_t scatter;  // a different number for each photon, spread evenly along the list

  // A higher rank is better. The bits of floats from 0 up sort as the floats do.
  std::uint64_t rank() const {
    return std::uint64_t{std::bit_cast<std::uint32_t>(std::abs(weight))} << 32 | scatter;
  }
};

Entry entry_of(const PhotonList& list, std::size_t index) {
  constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;
  const ObservedPhoton& photon = list.photons[index];
  return {photon.detection.time - list.first(), photon.weight,
          static_cast<std::uint32_t>(index) * kGoldenRatio};
}

template <class EntryAt>
PairCensus count(std::size_t photons, EntryAt entry_at, double window_seconds) {
  // The observer's motion changes a lag by up to 1.3e-4 of itself.
  const double reach = window_seconds / 2 * (1 + 1.5e-4);
  const auto squared_weight = [&](std::size_t j) {
    const double weight = entry_at(j).weight;
    return weight * weight;
  };
  PairCensus result;
  double earlier = 0;
  double sum = 0;
  for (std::size_t first = 0, k = 0; k < photons; ++k) {
    const double earliest = entry_at(k).seconds - reach;
    for (; entry_at(first).seconds < earliest; ++first) earlier -= squared_weight(first);
    if (first == k) earlier = 0;
    result.pairs += k - first;
    sum += earlier * squared_weight(k);
    earlier += squared_weight(k);
  }
  result.strength = std::sqrt(std::max(sum, 0.0));
  return result;
}

// Finds the lowest rank that may stay, by bisection on the number of photons that are kept.
std::uint64_t lowest_kept_rank(const PhotonList& list, double window_seconds,
                               std::uint64_t max_pairs, std::size_t max_photons) {
  std::vector<Entry> too_many(list.photons.size());
  std::vector<std::uint64_t> ranks(too_many.size());
  for (std::size_t j = 0; j < too_many.size(); ++j) {
    too_many[j] = entry_of(list, j);
    ranks[j] = too_many[j].rank();
  }
  // The best `fitting` photons fit, and their ranks lead `ranks`.
  std::size_t fitting = 1;
  std::iter_swap(ranks.begin(), std::max_element(ranks.begin(), ranks.end()));
  std::vector<Entry> trial;
  // In a long list, a thousandth more of the photons would gain nothing.
  const auto is_close = [&] {
    constexpr std::size_t kLongList = 20000;
    const bool is_rough = fitting > kLongList && too_many.size() <= max_photons;
    return too_many.size() - fitting <= (is_rough ? fitting / 1000 : 1);
  };
  while (!is_close()) {
    const std::size_t size = (fitting + too_many.size()) / 2;
    std::nth_element(ranks.begin() + fitting, ranks.begin() + size - 1,
                     ranks.begin() + too_many.size(), std::greater());
    trial.clear();
    std::copy_if(too_many.begin(), too_many.end(), std::back_inserter(trial),
                 [lowest = ranks[size - 1]](const Entry& entry) { return entry.rank() >= lowest; });
    const auto entry_at = [&trial](std::size_t j) { return trial[j]; };
    if (size <= max_photons && count(size, entry_at, window_seconds).pairs <= max_pairs) {
      fitting = size;
    } else {
      too_many.swap(trial);
    }
  }
  return ranks[fitting - 1];
}

}  // namespace

PairCensus census(const PhotonList& list, double window_seconds) {
  const auto entry_at = [&list](std::size_t j) { return entry_of(list, j); };
  return count(list.photons.size(), entry_at, window_seconds);
}

BestPhotons keep_best(const PhotonList& list, double window_seconds, std::uint64_t max_pairs,
                      std::size_t max_photons) {
  const PairCensus before = census(list, window_seconds);
  if (before.pairs <= max_pairs && list.photons.size() <= max_photons) {
    return {list, before, before, 0};
  }
  const std::uint64_t lowest = lowest_kept_rank(list, window_seconds, max_pairs, max_photons);
  BestPhotons best{{static_cast<const PhotonOrigin&>(list), {}}, before, {}, 0};
  for (std::size_t j = 0; j < list.photons.size(); ++j) {
    if (entry_of(list, j).rank() >= lowest) best.list.photons.push_back(list.photons[j]);
  }
  best.after = census(best.list, window_seconds);
  best.dropped = list.photons.size() - best.list.photons.size();
  return best;
}

}  // namespace spinseek
