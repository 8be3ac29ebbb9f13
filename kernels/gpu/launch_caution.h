// How much shorter a card's launches are for its having hung or been reset.
#pragma once

#include <filesystem>
#include <string>

#include "kernels/gpu/cache.h"

namespace spinseek::gpu {

// A card that is too slow for the system's watchdog would be reset at the start of every task, so
// the cache remembers it. That lapses after a week, since a game may have caused the reset.
class LaunchCaution {
 public:
  // `identity` names the model and its driver, and `now` counts seconds since 1970.
  LaunchCaution(const std::filesystem::path& cache_folder, const std::string& identity, double now);

  // Takes note of a task in which the card has had so many faults.
  void allow_for(unsigned faults);

  // A launch should take no more than its usual work over this.
  unsigned divisor() const { return divisor_; }

 private:
  CacheEntry cache_;
  double now_;
  unsigned divisor_ = 1;
};

}  // namespace spinseek::gpu
