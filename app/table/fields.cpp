#include "app/table/fields.h"

#include <algorithm>

#include "app/timing/numbers.h"
#include "base/text.h"

namespace spinseek {
namespace {

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

bool is_unit(std::string_view field) {
  constexpr std::string_view kUnits =
      "S SEC SECONDS MS MIN MINUTES H HR HOURS D DAY DAYS YR YEARS MJD JD MET HZ KHZ MHZ LT LS LTS "
      "LIGHT M CM KM AU DEG DEGREES ARCMIN ARCSEC MAS RAD KEV MEV GEV PH ERG PER E";
  const std::string upper = upper_case(field);
  const auto words = split_words(upper, " /^*:.-+\"0123456789");
  return field.starts_with('(') || field.starts_with('[') ||
         (!words.empty() && !is_number(field) &&
          std::ranges::all_of(words, [&](auto word) { return is_one_of(word, kUnits); }));
}

bool heads_uncertainty(std::string_view heading) {
  return upper_case(heading).starts_with("E_") || mentions(heading, "ERR ERROR SIGMA UNC DOT");
}

// The heading as it is compared with an exact one: "--Source name (J2000)" is SOURCE_NAME.
std::string bare(std::string_view heading) {
  if (heads_uncertainty(heading)) return "";
  std::string name = upper_case(trim(heading.substr(0, heading.find_first_of("(["))));
  std::ranges::replace(name, ' ', '_');
  return name.erase(0, name.find_first_not_of('-'));
}

}  // namespace

std::string with_decimal_point(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return text;
}

bool is_number(std::string_view field) {
  return parse_number(with_decimal_point(field)).has_value();
}

bool is_missing(std::string_view field) {
  static const auto marks = split_words("NA N/A NAN -NAN NULL - -- *");
  return field.empty() || std::ranges::count(marks, upper_case(field)) > 0;
}

bool starts_with_error(std::string_view text) {
  static const auto errors =
      split_words("#N/A #DIV/0! #VALUE! #REF! #NUM! #NULL! #NAME? #SPILL! #CALC! #ERROR!");
  return std::ranges::any_of(errors, [text](auto error) { return text.starts_with(error); });
}

bool lacks_number(std::string_view field) {
  return is_missing(field) || starts_with_error(field) ||
         is_one_of(upper_case(field), "NONE INF -INF +INF");
}

bool mentions(std::string_view heading, std::string_view words) {
  std::string spaced;
  for (char last = ' '; const char c : heading) {
    if (is_lower(last) && is_upper(c)) spaced += ' ';
    spaced += is_lower(c) || is_upper(c) || (c >= '0' && c <= '9') || (c & 0x80) != 0 ? c : ' ';
    last = c;
  }
  spaced = upper_case(spaced + " " + std::string(heading));  // whole too, for the likes of ToA
  return std::ranges::any_of(split_words(spaced),
                             [words](std::string_view word) { return is_one_of(word, words); });
}

bool are_units(const Fields& fields) {
  const auto is_datum = [](const std::string& field) {  // such as a number or a file's name
    return field.find_first_of(".0123456789") != std::string::npos && !is_unit(field);
  };
  const auto values = std::ssize(fields) - std::ranges::count_if(fields, is_missing);
  return std::ranges::none_of(fields, is_datum) &&
         (2 * std::ranges::count_if(fields, is_unit) > values || values == 0);
}

bool Quantity::is_exactly(std::string_view heading) const {
  return is_one_of(bare(heading), headings);
}

bool Quantity::is_named_by(std::string_view heading) const {
  return is_exactly(heading) || (!heads_uncertainty(heading) && mentions(heading, words));
}

std::vector<std::size_t> Quantity::columns_in(const Fields& fields) const {
  for (const std::string_view exact : split_words(headings)) {
    auto found = columns_that(fields, [exact](const auto& some) { return bare(some) == exact; });
    if (!found.empty()) return found;
  }
  return columns_that(fields, [this](const auto& some) { return is_named_by(some); });
}

}  // namespace spinseek
