// How a command declares itself and its flags. CLI11 does the parsing, behind this header because
// each file that includes it takes 20 s longer to compile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace spinseek::cli {

// Binds flags to variables, which must outlive the parse. A name without dashes is positional.
// T is std::string, std::filesystem::path, double, int or std::uint64_t. A command of the Windows
// cruncher must take its files as paths.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  // The help lists the flags that follow under this heading.
  void group(const std::string& heading) { group_ = heading; }

  template <class T>
  void required(const std::string& name, T& value, const std::string& help);
  template <class T>
  void required(const std::string& name, std::vector<T>& values, const std::string& help);

  // The variable's present value is the default, and the help shows it.
  template <class T>
  void option(const std::string& name, T& value, const std::string& help);
  template <class T>
  void option(const std::string& name, std::optional<T>& value, const std::string& help);
  void choice(const std::string& name, std::string& value, const std::vector<std::string>& allowed,
              const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);

 private:
  CLI::App& app_;
  std::string group_ = "Options";
};

// Runs a command whose flags have been parsed, and returns the exit status.
using Action = std::function<int()>;

// A command's file defines one of these at namespace scope, which adds it to the program.
struct Command {
  Command(int place_in_help, const char* command_name, const char* help,
          Action (*declare_flags)(Flags&));

  int place;
  const char* name;
  const char* summary;
  Action (*declare)(Flags&);
};

// Parses the command line and runs the command that it names. Throws InputError for a bad flag.
int dispatch(const std::vector<std::string>& arguments);

// A message of the library's, with flags in place of the fields that it names.
std::string in_flags(std::string_view text);

// What --help says, for the man pages and the shells' completion.
struct FlagHelp {
  std::string name;   // without dashes if it is positional
  std::string value;  // TEXT, NUMBER, N or a|b|c; empty for a switch
  std::string default_value;
  std::string group;
  std::string help;
  bool required = false;
  bool repeats = false;

  bool positional() const { return !name.starts_with('-'); }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<FlagHelp> flags;  // without hidden ones
};

std::vector<CommandHelp> describe_commands();

// For Python, whose keywords are these flags with no command line.
using DeclareFlags = std::function<void(Flags&)>;
std::vector<FlagHelp> describe_flags(const DeclareFlags& declare);
// Gives each flag that is named its text, which for a switch is "true". Throws InputError.
void set_flags(const DeclareFlags& declare, const std::map<std::string, std::string>& texts);

}  // namespace spinseek::cli
