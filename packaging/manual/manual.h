// The man pages and the shells' completion, from the commands' own help.
#pragma once

#include "app/cli/command.h"

namespace spinseek::manual {

std::string bash_completion(const std::vector<cli::CommandHelp>& commands);
std::string zsh_completion(const std::vector<cli::CommandHelp>& commands);
std::string fish_completion(const std::vector<cli::CommandHelp>& commands);

std::string main_page(const std::vector<cli::CommandHelp>& commands);
std::string command_page(const cli::CommandHelp& command);

}  // namespace spinseek::manual
