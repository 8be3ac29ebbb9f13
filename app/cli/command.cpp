#include "app/cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <type_traits>
#include <utility>

#include "app/terminal/flag_names.h"
#include "app/terminal/flag_number.h"
#include "app/version/version.h"
#include "base/error.h"
#include "base/files.h"

namespace spinseek::cli {
namespace {

using Path = std::filesystem::path;

template <class T>
constexpr const char* kValueName = std::is_floating_point_v<T> ? "NUMBER"
                                   : std::is_integral_v<T>     ? "N"
                                                               : "TEXT";

template <class T>
std::string shown(const T& value) {
  if constexpr (std::is_same_v<T, Path>) {
    return value.string();
  } else {
    return fmt::format("{}", value);
  }
}

std::vector<const Command*>& commands() {
  static std::vector<const Command*> all;
  return all;
}

// Of all commands, once dispatch() has declared them.
std::vector<std::string>& flag_names() {
  static std::vector<std::string> all;
  return all;
}

// The variables that the flags are bound to live as long as the actions.
std::vector<std::pair<CLI::App*, Action>> add_commands(CLI::App& program) {
  std::sort(commands().begin(), commands().end(),
            [](const Command* a, const Command* b) { return a->place < b->place; });
  std::vector<std::pair<CLI::App*, Action>> actions;
  for (const Command* command : commands()) {
    CLI::App* app = program.add_subcommand(command->name, command->summary);
    Flags flags(*app);
    actions.emplace_back(app, command->declare(flags));
  }
  return actions;
}

template <class T>
T convert(const std::string& name, const std::string& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else if constexpr (std::is_same_v<T, Path>) {
    return path_of(text);
  } else {
    return flag_number<T>(name, text);
  }
}

template <class T>
CLI::Option* add(CLI::App& app, const std::string& name, std::function<void(T)> store,
                 const std::string& help) {
  const auto parse = [name, store = std::move(store)](const std::string& text) {
    store(convert<T>(name, text));
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name(kValueName<T>);
}

std::vector<FlagHelp> help_of(const CLI::App& app) {
  std::vector<FlagHelp> all;
  for (const CLI::Option* flag : app.get_options()) {
    if (flag->get_group().empty()) continue;
    all.push_back({flag->get_name(), flag->get_expected_max() > 0 ? flag->get_type_name() : "",
                   flag->get_default_str(), flag->get_group(), flag->get_description(),
                   flag->get_required(), flag->get_items_expected_max() > 1});
  }
  return all;
}

}  // namespace

template <class T>
void Flags::required(const std::string& name, T& value, const std::string& help) {
  const auto store = [&value](T given) { value = std::move(given); };
  add<T>(app_, name, store, help)->required()->group(group_);
}

template <class T>
void Flags::required(const std::string& name, std::vector<T>& values, const std::string& help) {
  const auto store = [&values, name](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) values.push_back(convert<T>(name, text));
  };
  app_.add_option_function<std::vector<std::string>>(name, store, help)
      ->type_name(kValueName<T>)
      ->required()
      ->group(group_);
}

template <class T>
void Flags::option(const std::string& name, T& value, const std::string& help) {
  const auto store = [&value](T given) { value = std::move(given); };
  add<T>(app_, name, store, help)->default_str(shown(value))->group(group_);
}

template <class T>
void Flags::option(const std::string& name, std::optional<T>& value, const std::string& help) {
  const auto store = [&value](T given) { value = std::move(given); };
  add<T>(app_, name, store, help)->group(group_);
}

void Flags::choice(const std::string& name, std::string& value,
                   const std::vector<std::string>& allowed, const std::string& help) {
  const std::string list = CLI::detail::join(allowed, "|");
  const auto store = [&value, name, allowed, list](std::string given) {
    if (std::find(allowed.begin(), allowed.end(), given) == allowed.end()) {
      throw InputError("{}: '{}' is not one of {}", name, given, list);
    }
    value = std::move(given);
  };
  add<std::string>(app_, name, store, help)->type_name(list)->default_str(value)->group(group_);
}

void Flags::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help)->group(group_);
}

template void Flags::required(const std::string&, std::string&, const std::string&);
template void Flags::required(const std::string&, Path&, const std::string&);
template void Flags::required(const std::string&, std::vector<std::string>&, const std::string&);
template void Flags::required(const std::string&, std::vector<Path>&, const std::string&);
template void Flags::required(const std::string&, double&, const std::string&);
template void Flags::required(const std::string&, int&, const std::string&);
template void Flags::required(const std::string&, std::uint64_t&, const std::string&);
template void Flags::option(const std::string&, std::string&, const std::string&);
template void Flags::option(const std::string&, Path&, const std::string&);
template void Flags::option(const std::string&, std::optional<Path>&, const std::string&);
template void Flags::option(const std::string&, double&, const std::string&);
template void Flags::option(const std::string&, int&, const std::string&);
template void Flags::option(const std::string&, std::uint64_t&, const std::string&);
template void Flags::option(const std::string&, std::optional<std::string>&, const std::string&);
template void Flags::option(const std::string&, std::optional<double>&, const std::string&);
template void Flags::option(const std::string&, std::optional<int>&, const std::string&);
template void Flags::option(const std::string&, std::optional<std::uint32_t>&, const std::string&);
template void Flags::option(const std::string&, std::optional<std::uint64_t>&, const std::string&);

Command::Command(int place_in_help, const char* command_name, const char* help,
                 Action (*declare_flags)(Flags&))
    : place(place_in_help), name(command_name), summary(help), declare(declare_flags) {
  commands().push_back(this);
}

int dispatch(const std::vector<std::string>& arguments) {
  CLI::App program("Searches gamma-ray photons for isolated and binary pulsars.", "spinseek");
  program.set_version_flag("--version", version_text("spinseek"));
  program.require_subcommand(0, 1);
  program.allow_windows_style_options(false);  // or /data/unit.wu would be a flag there
  const std::vector<std::pair<CLI::App*, Action>> actions = add_commands(program);
  for (const auto& [app, action] : actions) {
    for (const CLI::Option* flag : std::as_const(*app).get_options()) {
      for (const std::string& name : flag->get_lnames()) flag_names().push_back("--" + name);
    }
  }

  // CLI11 takes its words last first, and would split a file name in brackets as a list.
  std::vector<std::string> words;
  for (const std::string& word : arguments) {
    const bool bracketed = word.starts_with('[') && word.ends_with(']');
    words.push_back(bracketed && std::filesystem::exists(path_of(word)) ? "./" + word : word);
  }
  std::reverse(words.begin(), words.end());

  try {
    program.parse(words);
  } catch (const CLI::Success& help_or_version) {
    return program.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw InputError("{} (see --help)", error.what());
  }
  for (const auto& [app, action] : actions) {
    if (app->parsed()) return action();
  }
  throw InputError("name a command, such as '{}' (see --help)", commands().front()->name);
}

std::string in_flags(std::string_view text) { return fields_as_flags(text, flag_names()); }

std::vector<CommandHelp> describe_commands() {
  CLI::App program;
  std::vector<CommandHelp> all;
  for (const auto& [app, action] : add_commands(program)) {
    all.push_back({app->get_name(), app->get_description(), help_of(*app)});
  }
  return all;
}

std::vector<FlagHelp> describe_flags(const DeclareFlags& declare) {
  CLI::App app;
  app.set_help_flag();
  Flags flags(app);
  declare(flags);
  return help_of(app);
}

void set_flags(const DeclareFlags& declare, const std::map<std::string, std::string>& texts) {
  CLI::App app;
  Flags flags(app);
  declare(flags);
  for (const auto& [name, text] : texts) app.get_option(name)->add_result(text)->run_callback();
}

}  // namespace spinseek::cli
