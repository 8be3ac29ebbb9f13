// Places where long work that has nothing to save may be given up. A program that simply ends its
// process on Ctrl-C needs none of this; a caller that lives on, such as Python, does.
#pragma once

#include <functional>

namespace spinseek {

// While one lives, the stop points of the thread that made it ask `is_cancelled`. Scopes nest, and
// any of them can cancel.
class StopScope {
 public:
  explicit StopScope(std::function<bool()> is_cancelled);
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

 private:
  friend std::function<bool()> cancellation();
  std::function<bool()> is_cancelled_;
  const StopScope* outer_;
};

// What this thread's stop points ask, so that a thread which it starts can make a scope with it.
std::function<bool()> cancellation();

// Throws Stopped if this thread's work is cancelled.
void stop_point();

// Runs the work, and gives it up at a stop point once it has taken so long. Time in which the
// process waited for a core does not count, so a busy machine gives the same answer.
void run_for_at_most(double seconds, const std::function<void()>& work);

}  // namespace spinseek
