// Places where long work that has nothing to save may be given up. A program that simply ends its
// process on Ctrl-C needs none of this; a caller that lives on, such as Python, does.
#pragma once

#include <functional>

namespace spinseek {

// While one lives, the stop points of the thread that made it ask `is_cancelled`.
class StopScope {
 public:
  explicit StopScope(std::function<bool()> is_cancelled);
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

 private:
  std::function<bool()> is_cancelled_;
  const std::function<bool()>* outer_;
};

// Throws Stopped if this thread's work is cancelled.
void stop_point();

}  // namespace spinseek
