#include "app/timing/mjd.h"

#include <cmath>

#include "app/timing/numbers.h"
#include "base/error.h"

namespace spinseek {
namespace {

constexpr double kMaxDays = 1e6;

int checked_day(double day) {
  if (!(std::abs(day) <= kMaxDays)) throw InputError("MJD {:g} is not a usable date", day);
  return static_cast<int>(day);
}

}  // namespace

Mjd mjd_from_days(double days) {
  const double day = std::floor(days);
  return Mjd{checked_day(day), 0} + (days - day) * kSecondsPerDay;
}

Mjd operator+(Mjd time, double seconds) {
  // Whole days leave the offset first, so that a long one costs no precision.
  double days = std::trunc(seconds / kSecondsPerDay);
  double rest = time.seconds + (seconds - days * kSecondsPerDay);
  if (rest < 0) {
    rest += kSecondsPerDay;
    days -= 1;
  }
  if (rest >= kSecondsPerDay) {
    rest -= kSecondsPerDay;
    days += 1;
  }
  return {checked_day(time.day + days), rest};
}

std::optional<Mjd> parse_mjd(std::string_view text) {
  const std::optional<SplitNumber> days = parse_split_number(text);
  if (!days || std::abs(days->whole) >= kMaxDays) return std::nullopt;
  return Mjd{static_cast<int>(days->whole), 0} + days->fraction * kSecondsPerDay;
}

std::string format_mjd(Mjd time) {
  if (time.day < 0) return "-" + format_mjd(Mjd{-time.day, 0} - time.seconds);
  constexpr long long kParts = 1'000'000'000'000'000;
  const long long parts = std::llround(time.seconds / kSecondsPerDay * kParts);
  std::string text = fmt::format("{}.{:015}", time.day + parts / kParts, parts % kParts);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace spinseek
