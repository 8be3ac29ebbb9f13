// A warp runs as far ahead of the others as this lets it, so a missing wait shows.
#pragma once

#include "tests/emulated/builtins.h"

namespace spinseek::tensor {

constexpr bool kSplitBarriers = true;

class SplitBarrier {
 public:
  explicit SplitBarrier(void* state) : state_(static_cast<State*>(state)) {}

  void expect(u32 threads) const { *state_ = {threads, 0}; }

  void arrive() const { ++state_->arrivals; }

  void wait(u32 parity_of_round) const {
    __syncwarp();  // or its first lanes could wait alone for its last
    while (state_->arrivals / state_->threads % 2 == parity_of_round) emulated::wait_for_block();
  }

 private:
  struct State {
    u32 threads;
    u32 arrivals;
  };
  State* state_;
};

}  // namespace spinseek::tensor
