// Man pages, in roff.
#pragma once

#include "app/cli/command.h"

namespace spinseek::manual {

std::string main_page(const std::vector<cli::CommandHelp>& commands);
std::string command_page(const cli::CommandHelp& command);

}  // namespace spinseek::manual
