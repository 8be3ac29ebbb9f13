#include "tests/emulated/block.h"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

namespace spinseek::emulated {
namespace {

namespace context = boost::context;

enum class Waiting { warp, block, ended };

struct Thread {
  context::fiber self;
  context::fiber scheduler;
  Waiting waiting = Waiting::block;
  u32 shares = 0;
};

std::vector<Thread> all_threads;
std::array<std::array<std::array<LaneWords, 32>, 2>, 32> warp_words;

void wait_for(Waiting what) {
  Thread& thread = all_threads[thread_index.x];
  thread.waiting = what;
  thread.scheduler = std::move(thread.scheduler).resume();
}

// Until each lane waits for the block, or has ended. False if all have ended.
bool run_warp(u32 first, u32 end) {
  for (;;) {
    std::array<u32, 3> counts{};
    for (u32 t = first; t < end; ++t) {
      Thread& thread = all_threads[t];
      thread_index.x = t;
      if (thread.self) thread.self = std::move(thread.self).resume();
      ++counts.at(static_cast<std::size_t>(thread.self ? thread.waiting : Waiting::ended));
    }
    const auto [for_warp, for_block, ended] = counts;
    if (for_warp == 0) return for_block > 0;
    if (for_block + ended > 0) throw std::logic_error("only part of a warp reached a warp's call");
  }
}

}  // namespace

void run_grid(u32 blocks, u32 threads, const std::function<void()>& kernel) {
  // Not a power of two, or all stacks would meet in the cache.
  static context::pooled_fixedsize_stack stacks((32 << 10) + 320);
  grid_size.x = blocks;
  for (block_index.x = 0; block_index.x < blocks; ++block_index.x) {
    all_threads = std::vector<Thread>(threads);
    for (Thread& thread : all_threads) {
      thread.self = {std::allocator_arg, stacks, [&](context::fiber&& scheduler) {
                       thread.scheduler = std::move(scheduler);
                       kernel();
                       return std::move(thread.scheduler);
                     }};
    }
    for (bool more = true; std::exchange(more, false);) {
      for (u32 first = 0; first < threads; first += 32) {
        more |= run_warp(first, std::min(first + 32, threads));
      }
    }
  }
}

void wait_for_block() { wait_for(Waiting::block); }

const std::array<LaneWords, 32>& share_in_warp(const LaneWords& own) {
  auto& words = warp_words[thread_index.x / 32][all_threads[thread_index.x].shares++ % 2];
  words[thread_index.x % 32] = own;
  wait_for(Waiting::warp);
  return words;
}

}  // namespace spinseek::emulated
