// Sharing a job among threads, none of which outlives it.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "kernels/common/portable.h"

namespace spinseek::cpu {

// The threads worth starting for this much work. Starting one costs about 10^5 cycles.
inline unsigned useful_threads(unsigned threads, u64 tasks, double cycles) {
  const double most = std::min({cycles / 5e5, static_cast<double>(tasks), 1.0 * threads});
  return static_cast<unsigned>(std::max(1.0, most));
}

// Calls run(thread, task) once for each task, roughly in order. The caller is thread 0.
template <class Run>
void run_tasks(unsigned threads, u64 tasks, const Run& run) {
  std::atomic<u64> next = 0;
  const auto work = [&](unsigned thread) {
    for (u64 task = next++; task < tasks; task = next++) run(thread, task);
  };
  std::vector<std::future<void>> others;
  for (unsigned thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, work, thread));
  }
  work(0);
  for (auto& other : others) other.get();
}

}  // namespace spinseek::cpu
