#include "kernels/cpu/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace spinseek::cpu {
namespace {

// A few times what it costs to wake a thread and wait for it.
constexpr double kLeastCyclesPerThread = 1e5;

// A plain wait() would need GCC 12's libstdc++, which many volunteers' systems lack.
template <class Ready>
void await(std::condition_variable& change, std::unique_lock<std::mutex>& lock, Ready ready) {
  while (!ready()) change.wait_for(lock, std::chrono::hours(1));
}

}  // namespace

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wanted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

unsigned ThreadPool::useful_threads(u64 tasks, double cycles) const {
  const double most =
      std::min({cycles / kLeastCyclesPerThread, static_cast<double>(tasks), 1.0 * size_});
  return static_cast<unsigned>(std::max(1.0, most));
}

void ThreadPool::run(unsigned threads, u64 tasks, const Task& task) {
  const unsigned helpers = std::max(1U, std::min(threads, size_)) - 1;
  while (workers_.size() < helpers) workers_.emplace_back(&ThreadPool::serve, this);

  std::unique_lock lock(mutex_);
  task_ = &task;
  tasks_ = tasks;
  next_task_ = 0;
  vacancies_ = helpers;
  lock.unlock();
  for (unsigned i = 0; i < helpers; ++i) wanted_.notify_one();

  take_tasks(0);

  lock.lock();
  vacancies_ = 0;  // a worker that has yet to wake is not waited for
  await(all_idle_, lock, [this] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    await(wanted_, lock, [this] { return closing_ || vacancies_ > 0; });
    if (closing_) return;
    const unsigned thread = vacancies_--;
    ++busy_;
    lock.unlock();
    take_tasks(thread);
    lock.lock();
    if (--busy_ == 0) all_idle_.notify_one();
  }
}

void ThreadPool::take_tasks(unsigned thread) {
  try {
    for (u64 i = next_task_++; i < tasks_; i = next_task_++) (*task_)(thread, i);
  } catch (...) {
    next_task_ = tasks_;
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

}  // namespace spinseek::cpu
