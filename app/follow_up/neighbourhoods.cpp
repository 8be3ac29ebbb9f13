#include "app/follow_up/neighbourhoods.h"

#include <algorithm>
#include <numeric>

namespace spinseek::follow {
namespace {

constexpr u64 kNeighbours = 2;  // on each side
constexpr u64 kSegmentsPerWindow = 2 * kNeighbours + 1;
// A segment's key is its strip of orbital phase, and then its number in time.
constexpr u32 kStripShift = 48;
constexpr u64 kShortestSegment = u64{1} << 17;  // so that those numbers fit

}  // namespace

Neighbourhoods::Neighbourhoods(std::span<const Photon> photons, Reach reach)
    : order_(photons.size()), before_{0} {
  const u64 length =
      std::max(static_cast<u64>(reach.window) / kSegmentsPerWindow, kShortestSegment);
  const u64 strips = reach.comb_width == 0 ? 1 : (kSegmentsPerWindow << 32) / reach.comb_width;
  std::vector<u64> keys;
  keys.reserve(photons.size());
  for (const Photon& photon : photons) {
    const u64 strip = frequency_phase(reach.spacing, photon.arrival) * strips >> 32;
    keys.push_back(((strip + kNeighbours) << kStripShift) + kNeighbours +
                   (static_cast<u64>(photon.arrival) - photons.front().arrival) / length);
  }
  std::iota(order_.begin(), order_.end(), 0);
  if (strips > 1) std::ranges::stable_sort(order_, {}, [&](u32 j) { return keys[j]; });

  std::vector<u64> segment_keys;
  for (u32 place = 0; place < order_.size(); ++place) {
    const u32 j = order_[place];
    if (segment_keys.empty() || segment_keys.back() != keys[j]) {
      segment_keys.push_back(keys[j]);
      starts_.push_back(place);
    }
    before_.push_back(before_.back() + static_cast<double>(photons[j].weight) * photons[j].weight);
  }
  starts_.push_back(static_cast<u32>(order_.size()));

  runs_each_ = strips > 1 ? kSegmentsPerWindow : 1;
  std::array<Run, kSegmentsPerWindow> runs{};
  for (const u64 key : segment_keys) {
    for (u64 i = 0; i < runs_each_; ++i) {
      const u64 beside = key + (i << kStripShift) - (runs_each_ / 2 << kStripShift);
      Run& run = runs[i];
      while (run.first < segments() && segment_keys[run.first] < beside - kNeighbours) ++run.first;
      while (run.end < segments() && segment_keys[run.end] <= beside + kNeighbours) ++run.end;
      neighbours_.push_back(run);
    }
  }
  for (std::size_t s = 0; s < segments(); ++s) {
    const double around = squares_around(s);
    fullest_ = std::max(fullest_, around);
    for (u32 place = starts_[s]; place < starts_[s + 1]; ++place) {
      const double own = before_[place + 1] - before_[place];
      pair_squares_ += own * (around - own);
    }
  }
}

double Neighbourhoods::squares_in(Run segments) const {
  return before_[starts_[segments.end]] - before_[starts_[segments.first]];
}

double Neighbourhoods::squares_around(std::size_t segment) const {
  double sum = 0;
  for (const Run run : neighbours_of(segment)) sum += squares_in(run);
  return sum;
}

// The photon that lies so far, by squared weight, through the others of its neighbourhood.
u32 Neighbourhoods::partner(std::size_t segment, u32 place, double share) const {
  const double own = before_[place + 1] - before_[place];
  double left = share * (squares_around(segment) - own);
  for (const Run run : neighbours_of(segment)) {
    const bool holds_own = run.first <= segment && segment < run.end;
    if (const double here = squares_in(run) - (holds_own ? own : 0); left >= here) {
      left -= here;
      continue;
    }
    double target = before_[starts_[run.first]] + left;
    if (holds_own && target >= before_[place]) target += own;
    const auto after = std::upper_bound(before_.begin(), before_.end() - 1, target);
    return order_[after - before_.begin() - 1];
  }
  return order_[place];
}

std::vector<std::array<u32, 2>> Neighbourhoods::draw(u32 count) const {
  constexpr u32 kGoldenFraction = 0x9e3779b9U;
  std::vector<std::array<u32, 2>> pairs;
  double passed = 0;
  u32 fraction = 0;
  for (std::size_t s = 0; s < segments(); ++s) {
    const double around = squares_around(s);
    for (u32 place = starts_[s]; place < starts_[s + 1]; ++place) {
      const double own = before_[place + 1] - before_[place];
      passed += own * (around - own);
      while ((static_cast<double>(pairs.size()) + 0.5) * pair_squares_ < passed * count) {
        fraction += kGoldenFraction;
        pairs.push_back({order_[place], partner(s, place, fraction * 0x1p-32)});
      }
    }
  }
  return pairs;
}

}  // namespace spinseek::follow
