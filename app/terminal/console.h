// What a program writes on stderr.
#pragma once

#include <string>
#include <string_view>

#include "base/log.h"

namespace spinseek::console {

// Control characters, which a file's name or header may hold, come out escaped.
std::string printable(std::string_view text);

// A program's log::Listener.
void show(log::Severity severity, std::string_view text);

// Text that stays on a terminal's last line, under later messages, until it is replaced.
// Empty text removes it.
void status(std::string_view text);

// Prints the message of work that Ctrl-C stopped, and ends the process.
[[noreturn]] void leave_interrupted(const std::string& message);

}  // namespace spinseek::console
