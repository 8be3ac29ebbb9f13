#include "base/stop_point.h"

#include <utility>

#include "base/error.h"

namespace spinseek {
namespace {

thread_local const std::function<bool()>* is_thread_cancelled = nullptr;

}  // namespace

StopScope::StopScope(std::function<bool()> is_cancelled)
    : is_cancelled_(std::move(is_cancelled)),
      outer_(std::exchange(is_thread_cancelled, &is_cancelled_)) {}

StopScope::~StopScope() { is_thread_cancelled = outer_; }

void stop_point() {
  if (is_thread_cancelled != nullptr && (*is_thread_cancelled)()) throw Stopped("stopped");
}

}  // namespace spinseek
