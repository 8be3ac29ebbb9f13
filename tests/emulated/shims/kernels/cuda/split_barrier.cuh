// A warp runs as far ahead of the others as this lets it, so a missing wait shows.
#pragma once

#include "tests/emulated/builtins.h"

namespace spinseek::tensor {

constexpr bool kSplitBarriers = true;

class SplitBarrier {
 public:
  explicit SplitBarrier(void* state) : state_(static_cast<State*>(state)) {}

  void expect(u32 warps) const { *state_ = {warps, 0}; }

  void arrive() const {
    __syncwarp();
    if (threadIdx.x % 32 == 0) ++state_->arrivals;
  }

  void wait(u32 parity_of_round) const {
    while (state_->arrivals / state_->warps % 2 == parity_of_round) emulated::wait_for_block();
  }

 private:
  struct State {
    u32 warps;
    u32 arrivals;
  };
  State* state_;
};

}  // namespace spinseek::tensor
