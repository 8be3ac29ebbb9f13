#include "base/log.h"

namespace spinseek::log {
namespace {

// This is a pointer, because mingw runs the destructors of thread-local objects unsafely.
thread_local const Listener* current = nullptr;

}  // namespace

Scope::Scope(Listener listener)
    : listener_(std::move(listener)), outer_(std::exchange(current, &listener_)) {}

Scope::~Scope() { current = outer_; }

Listener listener() { return current != nullptr ? *current : Listener(); }

void send(Severity severity, std::string_view text) {
  if (current != nullptr && *current) (*current)(severity, text);
}

}  // namespace spinseek::log
