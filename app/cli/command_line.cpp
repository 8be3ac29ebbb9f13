#include "app/cli/command_line.h"

#include <algorithm>
#include <cctype>

namespace spinseek::cli {
namespace {

std::string& remembered() {
  static std::string line;
  return line;
}

std::string quoted(const std::string& word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

}  // namespace

void remember_command(const std::vector<std::string>& arguments) {
  remembered() = "spinseek";
  for (const std::string& argument : arguments) remembered() += ' ' + quoted(argument);
}

const std::string& command_line() { return remembered(); }

}  // namespace spinseek::cli
