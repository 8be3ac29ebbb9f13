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
    throw InputError("{}: {} is not {} or a range LO:HI or VALUE+-SIGMA", flag, excerpt(text),
                     noun);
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

// No MJD is near a Julian date of our time, so the number alone says which it is.
std::optional<Mjd> parse_date(std::string_view text) {
  constexpr double kJulianDayOfMjdZero = 2400000;  // and a half
  constexpr Range kJulianDays{2400000, 2500000};
  const std::optional<SplitNumber> days = parse_split_number(text);
  if (!days || !kJulianDays.holds(days->whole)) return parse_mjd(text);
  return Mjd{static_cast<int>(days->whole - kJulianDayOfMjdZero), 0} +
         (days->fraction - 0.5) * kSecondsPerDay;
}

struct InUnit {
  std::string_view number;
  double per_day = 1;
};

InUnit split_time_unit(std::string_view text, double per_day_otherwise = 1) {
  constexpr std::array<Unit, 10> kPerDay{{{"days", 1},
                                          {"day", 1},
                                          {"d", 1},
                                          {"hours", 24},
                                          {"hrs", 24},
                                          {"hr", 24},
                                          {"h", 24},
                                          {"min", 1440},
                                          {"m", 1440},
                                          {"s", kSecondsPerDay}}};
  for (const Unit& unit : kPerDay) {
    if (text.ends_with(unit.name))
      return {trim(text.substr(0, text.size() - unit.name.size())), unit.size};
  }
  return {text, per_day_otherwise};
}

// Returns a parser of periods, for a flag whose text may end in a unit.
auto period_parser(const InUnit& whole) {
  return [whole](std::string_view text) -> std::optional<double> {
    const auto [digits, per_day] = split_time_unit(text, whole.per_day);
    const std::optional<double> number = parse_number(digits);
    return number ? std::optional(*number / per_day) : std::nullopt;
  };
}

Interval interval_of(const char* flag, const std::string& text, auto parse) {
  const std::size_t colon = text.find(':');
  const auto end = [&](const std::string& part, double open) {
    const std::optional<double> value = part.empty() ? open : parse(part);
    return understood(flag, text, colon == std::string::npos ? std::nullopt : value, "LO:HI");
  };
  const Interval range{end(text.substr(0, colon), Interval{}.low),
                       end(text.substr(colon + 1), Interval{}.high)};
  if (range.low > range.high) throw InputError("{}: the range {} is empty", flag, excerpt(text));
  return range;
}

struct ValueAndSigma {
  std::string value;
  std::optional<double> sigma;
};

// The digits in brackets are the error of the value's last digits, unless they have a point.
ValueAndSigma split_brackets(std::string_view text, std::size_t open, std::size_t close) {
  const std::string digits(text.substr(0, open));
  const std::string error(text.substr(open + 1, close - open - 1));
  const std::string exponent(text.substr(close + 1));
  if (digits.find_first_of("eEdD") != std::string::npos ||
      exponent.find_first_of("eEdD") != (exponent.empty() ? std::string::npos : 0) ||
      !parse_number(error) || error.find_first_not_of("0123456789.") != std::string::npos) {
    return {};
  }
  const std::size_t point = digits.find('.');
  const bool counts_digits = point != std::string::npos && error.find('.') == std::string::npos;
  const std::size_t decimals = counts_digits ? digits.size() - point - 1 : 0;
  const double power = exponent.empty() ? 0 : parse_number(exponent.substr(1)).value_or(0);
  return {digits + exponent,
          parse_number(fmt::format("{}e{:.0f}", error, power - static_cast<double>(decimals)))};
}

std::optional<ValueAndSigma> split_gaussian(std::string_view text) {
  for (const std::string_view mark : {"+-", "+/-", "±"}) {
    if (const std::size_t at = text.find(mark); at != std::string_view::npos) {
      return ValueAndSigma{std::string(trim(text.substr(0, at))),
                           parse_number(trim(text.substr(at + mark.size())))};
    }
  }
  const std::size_t open = text.find('(');
  const std::size_t close = text.find(')', open);
  if (close == std::string_view::npos) return std::nullopt;
  return split_brackets(text, open, close);
}

template <class Prior, class Parse>
std::optional<Prior> gaussian_of(const char* flag, std::string_view text, Parse parse) {
  const std::optional<ValueAndSigma> parts = split_gaussian(trim(text));
  if (!parts) return std::nullopt;
  const auto value = parse(parts->value);
  if (!value || !parts->sigma || *parts->sigma < 0) {
    throw InputError("{}: {} is not a value with its sigma, such as 0.382+-0.005 or 0.382(5)", flag,
                     excerpt(text));
  }
  return Prior{*value, *parts->sigma};
}

// Its error would be in seconds of time to some, and of arc to others.
void refuse_position_error(const char* flag, const std::string& text) {
  if (split_gaussian(text)) {
    throw InputError("{}: give a position's error by --sky-ellipse or --sky-radius", flag);
  }
}

}  // namespace

Mjd date_flag(const char* flag, const std::string& text) {
  return understood(flag, text, parse_date(text), "an MJD");
}

double ra_flag(const char* flag, const std::string& text) {
  refuse_position_error(flag, text);
  return understood(flag, text, parse_ra(text), "a right ascension");
}

double dec_flag(const char* flag, const std::string& text) {
  refuse_position_error(flag, text);
  return understood(flag, text, parse_dec(text), "a declination");
}

Range range_flag(const char* flag, const std::string& text) {
  return range_of<Range>(flag, text, "a number", parse_number);
}

DateRange date_range_flag(const char* flag, const std::string& text) {
  return range_of<DateRange>(flag, text, "an MJD", parse_date);
}

std::optional<Gaussian> gaussian_flag(const char* flag, const std::string& text) {
  return gaussian_of<Gaussian>(flag, text, parse_number);
}

std::optional<DateGaussian> date_gaussian_flag(const char* flag, const std::string& text) {
  return gaussian_of<DateGaussian>(flag, text, parse_date);
}

double period_flag(const char* flag, const std::string& text) {
  return understood(flag, text, period_parser({})(trim(text)),
                    "a period such as 0.2, 4.8h or 75min");
}

Range period_range_flag(const char* flag, const std::string& text) {
  return range_of<Range>(flag, text, "a period", period_parser(split_time_unit(trim(text))));
}

std::optional<Gaussian> period_gaussian_flag(const char* flag, const std::string& text) {
  const InUnit whole = split_time_unit(trim(text));
  std::optional<Gaussian> prior = gaussian_of<Gaussian>(flag, whole.number, period_parser(whole));
  if (prior) prior->sigma /= whole.per_day;
  return prior;
}

std::pair<SkyEllipse, std::optional<double>> ellipse_flag(const char* flag,
                                                          const std::string& text) {
  std::vector<std::string> parts;
  for (const std::string_view part : split_words(text, ",:")) parts.emplace_back(trim(part));
  if (parts.size() == 3 || parts.size() == 4) {
    if (parts[2].ends_with("deg")) parts[2].resize(parts[2].size() - 3);
    if (const std::optional<double> angle = parse_number(trim(parts[2]))) {
      return {{arcseconds_flag(flag, parts[0]), arcseconds_flag(flag, parts[1]), *angle},
              parts.size() == 4 ? std::optional(share_flag(flag, parts[3])) : std::nullopt};
    }
  }
  throw InputError("{}: {} is not MAJOR,MINOR,ANGLE, such as 90,60,35 or 0.03deg,0.02deg,35,95%",
                   flag, excerpt(text));
}

double share_flag(const char* flag, const std::string& text) {
  std::string number = text;
  if (number.ends_with('%')) number = std::string(trim({text.data(), text.size() - 1})) + "e-2";
  const std::optional<double> share = parse_number(number);
  if (!share || *share > 1) {
    throw InputError("{}: {} is not a probability such as 95% or 0.95", flag, excerpt(text));
  }
  return *share;
}

double years_flag(const char* flag, const std::string& text) {
  const std::optional<double> years =
      with_unit(upper_case(text),
                {{"", 1}, {"YR", 1}, {"YEARS", 1}, {"KYR", 1e3}, {"MYR", 1e6}, {"GYR", 1e9}});
  return understood(flag, text, years, "an age such as 500, 10kyr, 100Myr or 1Gyr");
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
  return understood(flag, text, arcseconds, "an angle such as 40, 40arcsec, 2arcmin or 0.1deg");
}

double seconds_flag(const char* flag, const std::string& text) {
  const std::optional<double> seconds = with_unit(
      text, {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", kSecondsPerDay}});
  return understood(flag, text, seconds == 0 ? std::nullopt : seconds,
                    "a time such as 90s, 20min, 2h or 3d");
}

Interval cut_flag(const char* flag, const std::string& text) {
  return interval_of(flag, text, parse_number);
}

Interval date_cut_flag(const char* flag, const std::string& text) {
  return interval_of(flag, text, [](std::string_view end) {
    const std::optional<double> number = parse_number(end);
    const std::optional<Mjd> date = parse_date(end);
    const bool is_julian = number && date && *number > date->days() + 1;
    return is_julian ? date->days() : number;
  });
}

Mjd origin_flag(const char* flag, const std::string& text) {
  if (text == "fermi") return kFermiOrigin;
  return understood(flag, text, parse_date(text), "an MJD or 'fermi'");
}

std::vector<std::string> words_flag(const char* /*flag*/, const std::string& text) {
  const std::vector<std::string_view> words = split_words(text, ", ");
  return {words.begin(), words.end()};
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
