// Which photons a semicoherent statistic pairs: those whose segments are at most two apart, in time
// and, with a comb, in orbital phase.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/backend/workload.h"

namespace spinseek::follow {

// The window and the comb's width, over which a statistic holds a signal's phase.
struct Reach {
  Ticks window = 0;
  Turns comb_width = 0;  // 0 for no comb
  Frequency spacing = 0;
};

class Neighbourhoods {
 public:
  Neighbourhoods(std::span<const Photon> photons, Reach reach);

  struct Run {
    u32 first = 0;
    u32 end = 0;
  };

  // The photons' numbers, by segment.
  const std::vector<u32>& order() const { return order_; }
  std::size_t segments() const { return starts_.size() - 1; }
  // The run indexes order().
  Run photons_of(std::size_t segment) const { return {starts_[segment], starts_[segment + 1]}; }
  // Runs of segments, which hold this one too.
  std::span<const Run> neighbours_of(std::size_t segment) const {
    return std::span(neighbours_).subspan(segment * runs_each_, runs_each_);
  }

  // Sums of squared weights: over all photons, and over the fullest neighbourhood.
  double squares() const { return before_.back(); }
  double fullest() const { return fullest_; }
  // Returns the sum of (w_j w_k)² over ordered pairs.
  double pair_squares() const { return pair_squares_; }

  // A fair draw of pairs of photons' numbers, each with a chance in proportion to (w_j w_k)².
  std::vector<std::array<u32, 2>> draw(u32 count) const;

 private:
  double squares_in(Run segments) const;
  double squares_around(std::size_t segment) const;
  u32 partner(std::size_t segment, u32 place, double share) const;

  std::vector<u32> order_;
  std::vector<u32> starts_;
  std::size_t runs_each_ = 1;
  std::vector<Run> neighbours_;
  // for each place in order(), the sum of the squared weights before it
  std::vector<double> before_;
  double fullest_ = 0;
  double pair_squares_ = 0;
};

}  // namespace spinseek::follow
