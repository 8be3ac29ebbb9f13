#include "kernels/cpu/thread_pool.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <latch>
#include <stdexcept>

namespace spinseek::testing {
namespace {

TEST_CASE("a pool runs each task once, and no two at a time under one thread's number") {
  cpu::ThreadPool pool(4);
  for (unsigned job = 0; job < 600; ++job) {
    const unsigned threads = 1 + job % 5;
    std::vector<std::atomic<int>> runs(job % 37);
    std::vector<std::atomic<int>> inside(std::min(threads, pool.size()));
    std::atomic<bool> shared = false;
    pool.run(threads, runs.size(), [&](unsigned thread, u64 task) {
      if (inside.at(thread)++ != 0) shared = true;
      ++runs.at(task);
      std::this_thread::yield();
      --inside.at(thread);
    });
    REQUIRE_FALSE(shared);
    REQUIRE(std::all_of(runs.begin(), runs.end(), [](const auto& count) { return count == 1; }));
  }
}

TEST_CASE("a pool's threads work together, and last from job to job") {
  cpu::ThreadPool pool(3);
  for (int job = 1; job <= 5; ++job) {
    std::latch all_begun(3);
    std::vector<int> jobs_seen(3);
    pool.run(3, 3, [&](unsigned thread, u64) {
      thread_local int seen = 0;
      all_begun.arrive_and_wait();
      jobs_seen[thread] = ++seen;
    });
    CHECK(jobs_seen == std::vector<int>(3, job));
  }
}

TEST_CASE("any thread's exception reaches the caller, and the pool goes on") {
  cpu::ThreadPool pool(3);
  for (unsigned thrower = 0; thrower < 3; ++thrower) {
    std::latch all_begun(3);
    std::atomic<int> ended = 0;
    const auto task = [&](unsigned thread, u64) {
      all_begun.arrive_and_wait();
      if (thread == thrower) throw std::runtime_error("failed");
      std::this_thread::yield();
      ++ended;
    };
    CHECK_THROWS_WITH(pool.run(3, 3, task), "failed");
    CHECK(ended == 2);
    CHECK_NOTHROW(pool.run(3, 10, [](unsigned, u64) {}));
  }
}

}  // namespace
}  // namespace spinseek::testing
