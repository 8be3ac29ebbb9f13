// A block of CUDA threads on one host thread. They run in turn, each until it must wait.
#pragma once

#include <array>
#include <functional>

#include "base/integers.h"

namespace spinseek::emulated {

struct Index {
  u32 x = 0;
};
inline Index thread_index;
inline Index block_index;
inline Index grid_size;
// It is 2 for sm_75, which makes a product over 16 terms from two over 8.
inline u32 tensor_roundings = 1;

void run_grid(u32 blocks, u32 threads, const std::function<void()>& kernel);

// Threads that have ended are not waited for.
void wait_for_block();

using LaneWords = std::array<u32, 6>;

// Waits for the warp, and gives each lane's words, which hold until the call after the next.
const std::array<LaneWords, 32>& share_in_warp(const LaneWords& own);

}  // namespace spinseek::emulated
