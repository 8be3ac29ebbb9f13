#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>

namespace spinseek {
namespace {

thread_local unsigned allowed_threads = 1;

}  // namespace

ThreadAllowance::ThreadAllowance(unsigned threads)
    : outer_(std::exchange(allowed_threads, std::max(threads, 1U))) {}

ThreadAllowance::~ThreadAllowance() { allowed_threads = outer_; }

unsigned ThreadAllowance::now() { return allowed_threads; }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  const auto threads = static_cast<unsigned>(std::clamp<std::size_t>(count, 1, allowed_threads));
  const ThreadAllowance shared(allowed_threads / threads);
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        failures[i] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < threads) helpers.push_back(in_background(take_turns));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
  }
  take_turns();
  helpers.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace spinseek
