#include "base/stop_point.h"

#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "base/platform.h"

namespace spinseek {
namespace {

thread_local const StopScope* innermost_scope = nullptr;

}  // namespace

StopScope::StopScope(std::function<bool()> is_cancelled)
    : is_cancelled_(std::move(is_cancelled)), outer_(std::exchange(innermost_scope, this)) {}

StopScope::~StopScope() { innermost_scope = outer_; }

std::function<bool()> cancellation() {
  return [innermost = innermost_scope] {
    for (const StopScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
      if (scope->is_cancelled_()) return true;
    }
    return false;
  };
}

void stop_point() {
  if (cancellation()()) throw Stopped("stopped");
}

void run_for_at_most(double seconds, const std::function<void()>& work) {
  const Seconds end = system_clock().now() + seconds;
  const double cpu_end = platform::process_cpu_seconds() + seconds;
  try {
    const StopScope deadline(
        [&] { return system_clock().now() > end && platform::process_cpu_seconds() > cpu_end; });
    stop_point();
    work();
  } catch (const Stopped&) {
    stop_point();  // An outer scope may have been what cancelled it.
  }
}

}  // namespace spinseek
