// write_manual FOLDER: the man pages and completions, laid out as under /usr/share.
#include <exception>
#include <filesystem>

#include "base/files.h"
#include "base/log.h"
#include "packaging/manual/manual.h"

namespace spinseek::manual {
namespace {

void write_all(const std::filesystem::path& share) {
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((share / name).parent_path());
    write_file(share / name, text);
  };
  const std::vector<cli::CommandHelp> commands = cli::describe_commands();
  write("bash-completion/completions/spinseek", bash_completion(commands));
  write("zsh/site-functions/_spinseek", zsh_completion(commands));
  write("fish/vendor_completions.d/spinseek.fish", fish_completion(commands));
  for (const cli::CommandHelp& command : commands) {
    write("man/man1/spinseek-" + command.name + ".1", command_page(command));
  }
  write("man/man1/spinseek.1", main_page(commands));
}

}  // namespace
}  // namespace spinseek::manual

int main(int argc, char** argv) {
  try {
    spinseek::manual::write_all(argc > 1 ? argv[1] : "share");
    return 0;
  } catch (const std::exception& error) {
    spinseek::log::info("write_manual: {}", error.what());
    return 1;
  }
}
