#include "app/terminal/flag_names.h"

#include <algorithm>
#include <locale>
#include <sstream>

#include "base/text.h"

namespace spinseek {
namespace {

std::string letters_of(std::string_view name) {
  std::string letters = upper_case(name);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  return letters;
}

}  // namespace

std::string fields_as_flags(std::string_view text, std::span<const std::string> flags) {
  std::string result;
  for (;;) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return result += text;
    const auto flag =
        std::ranges::find(flags, letters_of(text.substr(open + 1, close - open - 1)), letters_of);
    if (flag == flags.end()) {
      result += text.substr(0, close);  // whose backtick may open a field
      text.remove_prefix(close);
    } else {
      (result += text.substr(0, open)) += *flag;
      text.remove_prefix(close + 1);
    }
  }
}

std::optional<double> decimal_number(std::string_view text) {
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
  std::istringstream digits{std::string(text)};
  digits.imbue(std::locale::classic());
  double value = 0;
  if (!(digits >> value) || !digits.eof()) return std::nullopt;
  return value;
}

}  // namespace spinseek
