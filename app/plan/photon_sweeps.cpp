#include "app/plan/photon_sweeps.h"

#include <algorithm>
#include <cmath>

#include "app/space/method.h"
#include "kernels/backend/pairing.h"

namespace spinseek {
namespace {

constexpr double kRungsPerOctave = 8;
constexpr u32 kSampledPairs = 384;
constexpr u32 kCoherentPairs = 2048;

}  // namespace

PairSums PairSums::in_one_of(u32 eras) const {
  const double share = era_share(eras);
  return {share * count, std::sqrt(share) * strength, skewness / std::sqrt(share), width, kept};
}

PhotonSweeps::PhotonSweeps(std::vector<Photon> photons, double largest_weight)
    : photons_(std::move(photons)), largest_weight_(largest_weight) {
  for (const Photon& photon : photons_) weights_.push_back(photon.weight);
  std::ranges::sort(weights_, std::greater());
  double sum = 0;
  for (const u32 weight : weights_) squares_.push_back(sum += std::pow(weight, 2));
}

PhotonSweeps::Cut PhotonSweeps::heaviest(double share) const {
  const std::size_t last =
      std::ranges::lower_bound(squares_, share * squares_.back()) - squares_.begin();
  u32 least = weights_[std::clamp<std::size_t>(last, 1, weights_.size() - 1)];
  if (weights_.size() > kMaxStagePhotons) least = std::max(least, weights_[kMaxStagePhotons] + 1);
  const auto taken = std::ranges::upper_bound(weights_, least, std::greater()) - weights_.begin();
  return {least, static_cast<double>(taken)};
}

PhotonSweeps::NearestRung PhotonSweeps::rung_near(double window_seconds) const {
  const long number = std::lround(kRungsPerOctave * std::log2(window_seconds));
  const double own = std::exp2(static_cast<double>(number) / kRungsPerOctave);
  const std::lock_guard lock(mutex_);
  return {rungs_[number], to_ticks(own), window_seconds / own};
}

// The skewness comes from the triples of photons that all pair with each other.
PairSums PhotonSweeps::sweep_sums(Ticks window) const {
  std::vector<double> squares{0};
  std::vector<double> fourths{0};
  for (const Photon& photon : photons_) {
    const double square = std::pow(photon.weight * largest_weight_ / SS_MAX_WEIGHT, 2);
    squares.push_back(squares.back() + square);
    fourths.push_back(fourths.back() + square * square);
  }
  double count = 0;
  double pairs = 0;
  double triples = 0;
  sweep_pairs(photons_, window, [&](std::size_t j, std::size_t end) {
    const double own = squares[j + 1] - squares[j];
    const double partners = squares[end] - squares[j + 1];
    count += static_cast<double>(end - j - 1);
    pairs += own * partners;
    triples += own * (partners * partners - (fourths[end] - fourths[j + 1])) / 2;
  });
  return {count, std::sqrt(pairs),
          pairs > 0 ? std::max(12 * triples / std::pow(2 * pairs, 1.5), 1e-3) : 1};
}

PairSums PhotonSweeps::untapered_sums(double window_seconds) const {
  const auto [rung, window, stretch] = rung_near(window_seconds);
  const std::lock_guard lock(rung.mutex);
  if (!rung.sums) rung.sums = sweep_sums(window);
  const PairSums& own = *rung.sums;
  return {stretch * own.count, std::sqrt(stretch) * own.strength,
          std::sqrt(stretch) * own.skewness};
}

PairSample PhotonSweeps::sample(double window_seconds) const {
  const NearestRung nearest = rung_near(window_seconds);
  std::optional<PairSample>& own = nearest.rung.sample;
  if (const std::lock_guard lock(nearest.rung.mutex); !own)
    own.emplace(photons_, nearest.window, kSampledPairs);
  const auto stretch = [&]<class Word>(Word from, Word& to) {
    const auto start = static_cast<double>(from);
    to = static_cast<Word>(start + nearest.stretch * (static_cast<double>(to) - start));
  };
  std::vector<std::array<Photon, 2>> pairs = own->pairs();
  for (auto& [earlier, later] : pairs) {
    stretch(earlier.arrival, later.arrival);
    stretch(earlier.east, later.east);
    stretch(earlier.north, later.north);
  }
  return {std::move(pairs), nearest.stretch * own->squared_weight()};
}

PairSample PhotonSweeps::in_one_of(u32 eras, const PairSample& sample) const {
  const double first = to_seconds(photons_.front().arrival);
  const double last = to_seconds(photons_.back().arrival);
  const double far_end = last > -first ? last : first;
  std::vector<std::array<Photon, 2>> pairs = sample.pairs();
  for (auto& [earlier, later] : pairs) {
    const double middle = (to_seconds(earlier.arrival) + to_seconds(later.arrival)) / 2;
    const Ticks shift = to_ticks((1 - era_share(eras)) * (far_end - middle));
    earlier.arrival += shift;
    later.arrival += shift;
  }
  return {std::move(pairs), sample.squared_weight()};
}

std::pair<Era, double> PhotonSweeps::sparsest_of(u32 eras) const {
  const std::lock_guard lock(mutex_);
  for (u32 number = sparsest_.contains(eras) ? eras : 0; number < eras; ++number) {
    const Era era(photons_.front().arrival, photons_.back().arrival, eras, number);
    double share = 0;
    for (const Photon& photon : photons_)
      share += era.holds(photon) ? std::pow(photon.weight, 2) / squares_.back() : 0;
    if (number == 0 || share < sparsest_.at(eras).second)
      sparsest_.insert_or_assign(eras, std::pair(era, share));
  }
  return sparsest_.at(eras);
}

const PairSample& PhotonSweeps::coherent_sample() const {
  const std::lock_guard lock(mutex_);
  if (!coherent_) coherent_.emplace(photons_, coherent_window(photons_), kCoherentPairs);
  return *coherent_;
}

}  // namespace spinseek
