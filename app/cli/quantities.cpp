#include "app/cli/quantities.h"

#include <cmath>

#include "app/timing/numbers.h"
#include "app/timing/sky.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

template <class T>
T understood(const char* flag, const std::string& text, std::optional<T> value, const char* noun) {
  if (!value) throw InputError("{}: {} is not {}", flag, excerpt(text), noun);
  return *value;
}

template <class Ends, class Parse>
Ends range_of(const char* flag, std::string_view text, const char* noun, Parse parse) {
  const std::size_t colon = text.find(':');
  const auto low = parse(trim(text.substr(0, colon)));
  const auto high = colon == std::string_view::npos ? low : parse(trim(text.substr(colon + 1)));
  if (!low || !high)
    throw InputError("{}: {} is not {} or a range LO:HI", flag, excerpt(text), noun);
  return {*low, *high};
}

std::optional<double> with_unit(std::string_view text, std::initializer_list<Unit> units) {
  for (const Unit& unit : units) {
    if (!text.ends_with(unit.name)) continue;
    const auto number = parse_number(trim(text.substr(0, text.size() - unit.name.size())));
    if (number && *number >= 0) return *number * unit.size;
  }
  return std::nullopt;
}

}  // namespace

Mjd date_flag(const char* flag, const std::string& text) {
  return understood(flag, text, parse_mjd(text), "an MJD");
}

double ra_flag(const char* flag, const std::string& text) {
  return understood(flag, text, parse_ra(text), "a right ascension");
}

double dec_flag(const char* flag, const std::string& text) {
  return understood(flag, text, parse_dec(text), "a declination");
}

Range range_flag(const char* flag, const std::string& text) {
  return range_of<Range>(flag, text, "a number", parse_number);
}

api::DateRange date_range_flag(const char* flag, const std::string& text) {
  return range_of<api::DateRange>(flag, text, "an MJD", parse_mjd);
}

double arcseconds_flag(const char* flag, const std::string& text) {
  const std::optional<double> arcseconds = with_unit(text, {{"", 1},
                                                            {"arcsec", 1},
                                                            {"\"", 1},
                                                            {"s", 1},
                                                            {"mas", 1e-3},
                                                            {"arcmin", 60},
                                                            {"'", 60},
                                                            {"m", 60},
                                                            {"deg", 3600},
                                                            {"d", 3600}});
  if (!arcseconds) {
    throw InputError("{}: {} is not an angle such as 40, 40arcsec, 2arcmin or 0.1deg", flag,
                     excerpt(text));
  }
  return *arcseconds;
}

double seconds_flag(const char* flag, const std::string& text) {
  const std::optional<double> seconds = with_unit(
      text, {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", kSecondsPerDay}});
  if (!seconds || *seconds == 0) {
    throw InputError("{}: {} is not a time such as 90s, 20min, 2h or 3d", flag, excerpt(text));
  }
  return *seconds;
}

std::vector<double> numbers_flag(const char* flag, const std::string& text) {
  std::vector<double> numbers;
  for (const std::string_view word : split_words(text, ",")) {
    numbers.push_back(understood(flag, std::string(word), parse_number(trim(word)), "a number"));
  }
  return numbers;
}

std::vector<u32> harmonics_flag(const char* flag, const std::string& text) {
  std::vector<u32> harmonics;
  for (const std::string_view word : split_words(text, ", ")) {
    const double number = parse_number(word).value_or(0);
    if (number < 1 || number > SS_MAX_HARMONICS || number != std::floor(number)) {
      throw InputError("{}: {} is not a whole number from 1 to {}", flag, excerpt(word),
                       SS_MAX_HARMONICS);
    }
    harmonics.push_back(static_cast<u32>(number));
  }
  return harmonics;
}

}  // namespace spinseek::cli
