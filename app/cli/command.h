// How a command declares itself and its flags. CLI11 does the parsing, behind this header because
// each file that includes it takes 20 s longer to compile.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/terminal/flag_names.h"
#include "base/files.h"

namespace CLI {
class App;
}

namespace spinseek::cli {

// What --help says, for the man pages, the shells' completion and Python's keywords.
struct FlagHelp {
  std::string name;   // without dashes if it is positional
  std::string value;  // TEXT, NUMBER, N or a|b|c; empty for a switch
  std::string default_value;
  std::string help;
  bool required = false;
  bool repeats = false;
  std::string group{};

  bool positional() const { return !name.starts_with('-'); }
};

// Binds flags to variables, which must outlive the parse. A name without dashes is positional.
// T is a string, a path or a number. A command of the Windows cruncher must take its files as
// paths.
class Flags {
 public:
  using Store = std::function<void(const std::string& text)>;

  explicit Flags(CLI::App& app) : app_(app) {}

  // The help lists the flags that follow under this heading.
  void group(const std::string& heading) { group_ = heading; }

  // The flag's text goes to `store`, which throws InputError if it is no value.
  void add(const FlagHelp& flag, const Store& store);
  void flag(const char* name, bool& value, const char* help);
  // A second variable also takes the file that an earlier flag names.
  void copy(const char* name, std::optional<std::filesystem::path>& value);
  // `allowed` is like "a|b". The variable's present value is the default.
  void choice(const char* name, std::string& value, const std::string& allowed, const char* help);

  template <class T>
  void required(const char* name, T& value, const char* help) {
    add({name, kValueName<T>, "", help, true}, store_in(name, value, convert<T>));
  }
  template <class T>
  void required(const char* name, std::vector<T>& values, const char* help) {
    add({name, kValueName<T>, "", help, true, true},
        [name, &values](const std::string& text) { values.push_back(convert<T>(name, text)); });
  }
  template <class T>
  void option(const char* name, T& value, const char* help) {
    add({name, kValueName<T>, fmt::format("{}", value), help}, store_in(name, value, convert<T>));
  }
  template <class T>
  void option(const char* name, std::optional<T>& value, const char* help) {
    add({name, kValueName<T>, "", help}, store_in(name, value, convert<T>));
  }
  // `parse` takes the flag's name and its text, as the functions of quantities.h do.
  void parsed(const char* name, auto& value, auto parse, const char* help,
              const std::string& shown_default = "") {
    add({name, "TEXT", shown_default, help}, store_in(name, value, parse));
  }

 private:
  template <class T>
  static constexpr const char* kValueName = std::is_floating_point_v<T> ? "NUMBER"
                                            : std::is_integral_v<T>     ? "N"
                                                                        : "TEXT";

  template <class T>
  static T convert([[maybe_unused]] const char* name, const std::string& text) {
    if constexpr (std::is_arithmetic_v<T>) {
      return flag_number<T>(name, text);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return text;
    } else {
      return path_of(text);
    }
  }

  static Store store_in(const char* name, auto& value, auto parse) {
    return [name, &value, parse](const std::string& text) { value = parse(name, text); };
  }

  CLI::App& app_;
  std::string group_ = "Options";
};

// Runs a command whose flags have been parsed, and returns the exit status.
using Action = std::function<int()>;
void add_command(int place_in_help, const char* name, const char* summary,
                 Action (*declare)(Flags&));

// A command's file defines one of these at namespace scope, which adds it to the program. Its
// `Arguments` have `void declare(Flags&)`, and `int run()`, which returns the exit status.
template <class Arguments>
struct Command {
  Command(int place_in_help, const char* name, const char* summary) {
    add_command(place_in_help, name, summary, [](Flags& flags) -> Action {
      const auto arguments = std::make_shared<Arguments>();
      arguments->declare(flags);
      return [arguments] { return arguments->run(); };
    });
  }
};

// Parses the command line and runs the command that it names. Throws InputError for a bad flag.
int dispatch(const char* program_name, const std::vector<std::string>& arguments);
// The command that is running, as it would be typed to a POSIX shell.
const std::string& command_line();

// A message of the library's, with flags in place of the fields that it names.
std::string in_flags(std::string_view text);

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<FlagHelp> flags;  // without hidden ones
};

std::vector<CommandHelp> describe_commands();

// Python's keywords and a survey's columns are these flags with no command line.
using DeclareFlags = std::function<void(Flags&)>;
std::vector<FlagHelp> describe_flags(const DeclareFlags& declare);
// Gives each flag that is named its text, which for a switch is "true". Throws InputError.
void set_flags(const DeclareFlags& declare, const std::map<std::string, std::string>& texts);

}  // namespace spinseek::cli
