// Scripts that complete commands, flags, choices and file names.
#pragma once

#include "app/cli/command.h"

namespace spinseek::manual {

std::string bash_completion(const std::vector<cli::CommandHelp>& commands);
std::string zsh_completion(const std::vector<cli::CommandHelp>& commands);
std::string fish_completion(const std::vector<cli::CommandHelp>& commands);

}  // namespace spinseek::manual
