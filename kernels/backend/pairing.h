// Which photons form pairs, and the scale that turns a sum over them into S.
#pragma once

#include <span>
#include <vector>

#include "kernels/backend/workload.h"

namespace spinseek {

// Calls visit(j, end) for each photon j, whose partners are those after it and before `end`.
template <class Visit>
void sweep_pairs(std::span<const Photon> photons, Ticks window, Visit visit) {
  std::size_t end = 0;
  for (std::size_t j = 0; j < photons.size(); ++j) {
    // Unsigned, since a lag may be longer than Ticks can hold.
    const auto lag = [&] { return static_cast<u64>(photons[end].arrival) - photons[j].arrival; };
    while (end < photons.size() && lag() <= static_cast<u64>(window / 2)) ++end;
    visit(j, end);
  }
}

// The number of pairs, in time linear in the photons.
u64 count_pairs(std::span<const Photon> photons, Ticks window);

class Pairing {
 public:
  // Makes untapered pairs, of which there may be at most kMaxPairs.
  Pairing(std::span<const Photon> photons, Ticks window);
  // Throws InputError if a taper leaves no pair, or over kMaxTaperedPairs.
  explicit Pairing(const Workload& workload);

  u32 pairs() const { return listed() ? static_cast<u32>(terms_.size()) : first_pair_.back(); }

  // Tapered pairs are listed in the order of their photons, once for each tap. Each then counts as
  // a pair of its own, with the terms that tap_terms gives.
  bool listed() const { return first_pair_.empty(); }
  std::span<const PairIndex> indices() const { return indices_; }
  std::span<const PairTerms> terms() const { return terms_; }

  // Otherwise photon j pairs with the `partners(j)` photons that follow it. Those pairs are
  // numbered from first_pair()[j], which has one more entry than there are photons.
  u32 partners(std::size_t photon) const { return first_pair_[photon + 1] - first_pair_[photon]; }
  std::span<const u32> first_pair() const { return first_pair_; }

  // S = sigma_per_weight() * the sum of pair_weight * cosine. Zero if no pair has any weight.
  double sigma_per_weight() const { return sigma_per_weight_; }
  // S if every cosine were 1.
  double largest_sigma() const { return largest_sigma_; }

  // Converts a canonical sum to S, with the same bits on every machine.
  double sigma(i64 sum) const;
  // Converts it to a Level, rounded down.
  Level level(i64 sum) const;

 private:
  void count(std::span<const Photon> photons, Ticks window);
  void list(const Workload& workload);
  void set_scale(u64 weights, double squares);

  std::vector<u32> first_pair_;
  std::vector<PairIndex> indices_;
  std::vector<PairTerms> terms_;
  double sigma_per_weight_ = 0;
  double largest_sigma_ = 0;
};

}  // namespace spinseek
