// The best entry of each of the best buckets. What it ends up holding does not depend on the order
// of the offers, or on repeats.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "kernels/common/survivor.h"

namespace spinseek {

struct Bucket {
  u32 band = 0;
  u32 index = 0;

  bool operator<(const Bucket& other) const {
    return std::pair(band, index) < std::pair(other.band, other.index);
  }
};

// An Entry has members `bucket` and `level`, and its operator< puts the better of two first.
template <class Entry>
class Toplist {
 public:
  explicit Toplist(std::size_t length) : length_(length) {}

  void offer(const Entry& entry) {
    if (full() && !(entry < *ranked_.rbegin())) return;
    const auto [place, is_new] = by_bucket_.try_emplace(entry.bucket, entry);
    if (!is_new) {
      if (!(entry < place->second)) return;
      ranked_.erase(std::exchange(place->second, entry));
    }
    ranked_.insert(entry);
    if (ranked_.size() > length_) {
      const auto worst = std::prev(ranked_.end());
      by_bucket_.erase(worst->bucket);
      ranked_.erase(worst);
    }
  }

  bool full() const { return ranked_.size() == length_; }

  // Nothing below this level can enter the list, now or later.
  Level floor() const { return full() ? ranked_.rbegin()->level : SS_LOWEST_LEVEL; }

  // The same for one bucket.
  Level threshold(Bucket bucket) const {
    const auto place = by_bucket_.find(bucket);
    return place == by_bucket_.end() ? floor() : place->second.level;
  }

  // The same for each bucket of a band.
  std::vector<Level> thresholds(u32 band, u32 buckets) const {
    std::vector<Level> levels(buckets, floor());
    for (auto place = by_bucket_.lower_bound({band, 0});
         place != by_bucket_.end() && place->first.band == band; ++place) {
      levels[place->first.index] = place->second.level;
    }
    return levels;
  }

  // Best first.
  const std::set<Entry>& entries() const { return ranked_; }

 private:
  std::size_t length_;
  std::map<Bucket, Entry> by_bucket_;
  std::set<Entry> ranked_;
};

}  // namespace spinseek
