// Messages for the user, a line each. They go to whoever called the library on this thread, and
// nowhere if nobody listens.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace spinseek::log {

enum class Severity { info, warning };

using Listener = std::function<void(Severity, std::string_view)>;

// While one lives, it gets the messages of the thread that made it.
class Scope {
 public:
  explicit Scope(Listener listener);
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  Listener listener_;
  const Listener* outer_;
};

// Returns this thread's listener, so that a thread which it starts can make a Scope with it.
Listener listener();

void send(Severity severity, std::string_view text);

inline void line(std::string_view text) { send(Severity::info, text); }

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  line(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  send(Severity::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace spinseek::log
