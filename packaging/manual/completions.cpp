#include "packaging/manual/manual.h"

#include <fmt/core.h>

#include <algorithm>

namespace spinseek::manual {
namespace {

// Where it offers nothing, bash offers files.
constexpr const char* kBash = R"(_spinseek() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} offers=
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  if ((COMP_CWORD == 1)); then
    offers='{}--help --version'
  else
    case "${{COMP_WORDS[1]}} $before $word" in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _spinseek spinseek
)";

constexpr const char* kZsh = R"(#compdef spinseek
if ((CURRENT == 2)); then
  local -a commands=(
{}  )
  _describe command commands
  compadd -- --help --version
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

// With spaces between them; empty if the flag is not a choice.
std::string choices(const cli::FlagHelp& flag) {
  if (flag.value.find('|') == std::string::npos) return "";
  std::string words = flag.value;
  std::ranges::replace(words, '|', ' ');
  return words;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// For zsh or fish.
std::string one_word(std::string_view text) { return '"' + backslashed(text, "\"\\$") + '"'; }

std::string zsh_argument(const cli::FlagHelp& flag) {
  std::string spec = fmt::format("{}{}[{}]", flag.name, flag.value.empty() ? "" : "=",
                                 backslashed(flag.help, "[]:"));
  if (flag.value.empty()) return spec;
  if (!choices(flag).empty()) return spec + ":choice:(" + choices(flag) + ")";
  return spec + (flag.value == "TEXT" ? ":value:_files" : ":number: ");
}

}  // namespace

std::string bash_completion(const std::vector<cli::CommandHelp>& commands) {
  std::string names;
  std::string cases;
  for (const cli::CommandHelp& command : commands) {
    names += command.name + " ";
    std::string flags;
    for (const cli::FlagHelp& flag : command.flags) {
      if (flag.positional()) continue;
      flags += flag.name + " ";
      if (choices(flag).empty()) continue;
      cases +=
          fmt::format("      '{} {} '*) offers='{}' ;;\n", command.name, flag.name, choices(flag));
    }
    cases += fmt::format("      '{} '*' -'*) offers='{}' ;;\n", command.name, flags);
  }
  return fmt::format(kBash, names, cases);
}

std::string zsh_completion(const std::vector<cli::CommandHelp>& commands) {
  std::string names;
  std::string cases;
  for (const cli::CommandHelp& command : commands) {
    names += fmt::format("    {}\n", one_word(command.name + ":" + command.summary));
    cases += fmt::format("  {}) _arguments \\\n", command.name);
    for (const cli::FlagHelp& flag : command.flags) {
      if (!flag.positional()) cases += fmt::format("    {} \\\n", one_word(zsh_argument(flag)));
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return fmt::format(kZsh, names, cases);
}

std::string fish_completion(const std::vector<cli::CommandHelp>& commands) {
  std::string script = "complete -c spinseek -n __fish_use_subcommand -l help -l version\n";
  for (const cli::CommandHelp& command : commands) {
    script += fmt::format("complete -c spinseek -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, one_word(command.summary));
    for (const cli::FlagHelp& flag : command.flags) {
      if (flag.positional()) continue;
      const std::string value = flag.value.empty()     ? ""
                                : flag.value == "TEXT" ? " -r"
                                                       : " -x -a '" + choices(flag) + "'";
      script +=
          fmt::format("complete -c spinseek -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n",
                      command.name, flag.name.substr(2), value, one_word(flag.help));
    }
  }
  return script;
}

}  // namespace spinseek::manual
