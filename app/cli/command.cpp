#include "app/cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <utility>

#include "app/terminal/flag_names.h"
#include "app/version/version.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct Listed {
  const char* name;
  const char* summary;
  Action (*declare)(Flags&);
};

// They are sorted by their places in the help, and then by name.
std::map<std::pair<int, std::string>, Listed>& commands() {
  static std::map<std::pair<int, std::string>, Listed> all;
  return all;
}

// dispatch() fills these in.
std::vector<std::string> all_flag_names;
std::string typed_command;

// The variables that the flags are bound to live as long as the actions.
std::vector<std::pair<CLI::App*, Action>> add_commands(CLI::App& program) {
  std::vector<std::pair<CLI::App*, Action>> actions;
  for (const auto& [place, command] : commands()) {
    CLI::App* app = program.add_subcommand(command.name, command.summary);
    Flags flags(*app);
    actions.emplace_back(app, command.declare(flags));
  }
  return actions;
}

std::vector<FlagHelp> help_of(const CLI::App& app) {
  std::vector<FlagHelp> all;
  for (const CLI::Option* flag : app.get_options()) {
    if (flag->get_group().empty()) continue;
    all.push_back({flag->get_name(), flag->get_expected_max() > 0 ? flag->get_type_name() : "",
                   flag->get_default_str(), flag->get_description(), flag->get_required(),
                   flag->get_items_expected_max() > 1, flag->get_group()});
  }
  return all;
}

}  // namespace

void Flags::add(const FlagHelp& flag, const Store& store) {
  const auto store_each = [store](const std::vector<std::string>& texts) {
    std::ranges::for_each(texts, store);
  };
  (flag.repeats
       ? app_.add_option_function<std::vector<std::string>>(flag.name, store_each, flag.help)
       : app_.add_option_function<std::string>(flag.name, store, flag.help))
      ->type_name(flag.value)
      ->default_str(flag.default_value)
      ->required(flag.required)
      ->group(group_);
}

void Flags::flag(const char* name, bool& value, const char* help) {
  app_.add_flag(name, value, help)->group(group_);
}

void Flags::copy(const char* name, std::optional<std::filesystem::path>& value) {
  app_.get_option(name)->each([&value](const std::string& text) { value = path_of(text); });
}

void Flags::choice(const char* name, std::string& value, const std::string& allowed,
                   const char* help) {
  add({name, allowed, value, help}, [name, allowed, &value](const std::string& text) {
    if (std::ranges::count(split_words(allowed, "|"), text) == 0) {
      throw InputError("{}: '{}' is not one of {}", name, text, allowed);
    }
    value = text;
  });
}

void add_command(int place_in_help, const char* name, const char* summary,
                 Action (*declare)(Flags&)) {
  commands()[{place_in_help, name}] = {name, summary, declare};
}

int dispatch(const char* program_name, const std::vector<std::string>& arguments) {
  CLI::App program("Searches gamma-ray photons for isolated and binary pulsars.", program_name);
  program.set_version_flag("--version", version_text(program_name));
  program.require_subcommand(0, 1);
  program.allow_windows_style_options(false);  // or /data/unit.wu would be a flag there
  const std::vector<std::pair<CLI::App*, Action>> actions = add_commands(program);
  for (const auto& [app, action] : actions) {
    for (const CLI::Option* flag : std::as_const(*app).get_options()) {
      for (const std::string& name : flag->get_lnames()) all_flag_names.push_back("--" + name);
    }
  }

  // CLI11 takes its words last first, and would split a file name in brackets as a list.
  std::vector<std::string> words;
  typed_command = program_name;
  for (const std::string& word : arguments) {
    typed_command += ' ' + shell_word(word);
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
  throw InputError("name a command, such as '{}' (see --help)", commands().begin()->second.name);
}

std::string in_flags(std::string_view text) { return fields_as_flags(text, all_flag_names); }

const std::string& command_line() { return typed_command; }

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
