// Threads that share one job at a time, and sleep between jobs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/common/portable.h"

namespace spinseek::cpu {

// Only one thread may call it at a time, and no task may.
class ThreadPool {
 public:
  using Task = std::function<void(unsigned thread, u64 task)>;

  // The caller counts as one. The others start when a job first needs them.
  explicit ThreadPool(unsigned threads) : size_(threads) {}
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  unsigned size() const { return size_; }
  // Threads that are no longer needed stay asleep.
  void resize(unsigned threads) { size_ = threads; }

  // The threads worth waking for this much work: from 1 to size().
  unsigned useful_threads(u64 tasks, double cycles) const;

  // Calls task(thread, i) once for each i under `tasks`, roughly in order, on at most `threads`
  // threads. The caller is thread 0. If a task throws, no more are begun, and the first exception
  // is thrown here once all that were begun have ended.
  void run(unsigned threads, u64 tasks, const Task& task);

 private:
  void serve();
  void take_tasks(unsigned thread);

  unsigned size_;
  std::vector<std::thread> workers_;

  const Task* task_ = nullptr;
  u64 tasks_ = 0;
  std::atomic<u64> next_task_ = 0;

  std::mutex mutex_;  // guards all below
  std::condition_variable wanted_;
  std::condition_variable all_idle_;
  unsigned vacancies_ = 0;  // workers that the job can still use; each takes this as its number
  unsigned busy_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
};

}  // namespace spinseek::cpu
