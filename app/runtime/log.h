// Messages for the user, a line each, on stderr.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

namespace spinseek::log {

// Control characters, which a file's name or header may hold, come out escaped.
std::string printable(std::string_view text);

void line(std::string_view text);

// Text that stays on a terminal's last line, under later messages, until it is replaced.
// Empty text removes it.
void status(std::string_view text);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  line(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  line("warning: " + fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace spinseek::log
