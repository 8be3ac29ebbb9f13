// The command that is running, for a report to quote.
#pragma once

#include <string>
#include <vector>

namespace spinseek::cli {

void remember_command(const std::vector<std::string>& arguments);
// As it would be typed to a POSIX shell.
const std::string& command_line();

}  // namespace spinseek::cli
