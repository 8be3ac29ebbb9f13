// A block's barrier at which a thread arrives in one place, and waits in a later one. It stands
// apart so that the tests can put their own in its place.
#pragma once

#include "base/integers.h"

namespace spinseek::tensor {

// Earlier cards cannot sleep at one, and no kernel for them may use it.
#if __CUDA_ARCH__ >= 900
constexpr bool kSplitBarriers = true;
#else
constexpr bool kSplitBarriers = false;
#endif

class SplitBarrier {
 public:
  // `state` points to 8 bytes of shared memory.
  __device__ explicit SplitBarrier(void* state)
      : address_(static_cast<u32>(__cvta_generic_to_shared(state))) {}

  // One thread calls this, before an ordinary barrier.
  __device__ void expect(u32 threads) const {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address_), "r"(threads) : "memory");
  }

  __device__ void arrive() const {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address_) : "memory");
  }

  // Rounds count from 0. A thread waits for each before it arrives for the next.
  __device__ void wait(u32 parity_of_round) const {
    asm volatile(
        "{ .reg .pred over;"
        "  again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1;"
        "  @!over bra again; }" ::"r"(address_),
        "r"(parity_of_round)
        : "memory");
  }

 private:
  u32 address_;
};

}  // namespace spinseek::tensor
