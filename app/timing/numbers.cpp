#include "app/timing/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace spinseek {

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string spelled(text);
  std::ranges::replace_if(
      spelled, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  double value = 0;
  const char* end = spelled.data() + spelled.size();
  const auto [stop, error] = std::from_chars(spelled.data(), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<SplitNumber> parse_split_number(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value) return std::nullopt;
  if (std::abs(*value) < 1) return SplitNumber{0, *value};

  const std::size_t mark = std::min(text.find_first_of("eEdD"), text.size());
  const double exponent = mark < text.size() ? parse_number(text.substr(mark + 1)).value_or(0) : 0;
  std::string digits(text.substr(0, mark));
  digits.erase(0, digits.find_first_not_of("+-"));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);

  const double whole_digits = static_cast<double>(point) + exponent;
  if (whole_digits >= static_cast<double>(digits.size())) return SplitNumber{*value, 0};
  const auto cut = static_cast<std::size_t>(std::max(whole_digits, 0.0));
  const double whole = parse_number(digits.substr(0, cut)).value_or(0);
  const double fraction = parse_number("0." + digits.substr(cut)).value_or(0);
  return SplitNumber{std::copysign(whole, *value), std::copysign(fraction, *value)};
}

}  // namespace spinseek
