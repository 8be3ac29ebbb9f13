// Work on other threads, which logs and stops as it would on the thread that started it.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/stop_point.h"

namespace spinseek {

// While one lives, the parallel loops of the thread that made it may use so many threads. With
// none, as under BOINC, they use that thread alone.
class ThreadAllowance {
 public:
  explicit ThreadAllowance(unsigned threads);
  ~ThreadAllowance();
  ThreadAllowance(const ThreadAllowance&) = delete;
  ThreadAllowance& operator=(const ThreadAllowance&) = delete;

  static unsigned now();

 private:
  unsigned outer_;
};

// Starts the work on a new thread. The future's end waits for it, and must come before the end of
// this thread's stop scopes.
template <class Work>
auto in_background(Work work) {
  return std::async(std::launch::async,
                    [work = std::move(work), listener = log::listener(), stops = cancellation(),
                     threads = ThreadAllowance::now()]() mutable {
                      const log::Scope messages(listener);
                      const StopScope stopping(stops);
                      const ThreadAllowance allowance(threads);
                      return work();
                    });
}

template <class Value>
bool has_ended(const std::future<Value>& work) {
  return work.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

// Calls work(i) for each i under `count`. The calls share the allowance, for loops of their own. If
// some throw, the exception is the one that a plain loop would have met.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

// The same, and it gives what the calls return, in order.
template <class Work>
auto parallel_map(std::size_t count, const Work& work) {
  using Value = decltype(work(count));
  std::vector<std::optional<Value>> made(count);
  parallel_for(count, [&](std::size_t i) { made[i].emplace(work(i)); });
  std::vector<Value> values;
  values.reserve(count);
  for (std::optional<Value>& value : made) values.push_back(std::move(value).value());
  return values;
}

}  // namespace spinseek
