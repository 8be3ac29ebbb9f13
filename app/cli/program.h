// The one place where a command's failure becomes a message and an exit status.
#pragma once

#include <string>
#include <vector>

namespace spinseek::cli {

// Runs the command that the arguments name, of those that are linked into this program.
int run_program(const char* name, const std::vector<std::string>& arguments);

}  // namespace spinseek::cli
