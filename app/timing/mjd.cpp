#include "app/timing/mjd.h"

#include <erfam.h>
#include <array>
#include <cmath>
#include "app/timing/numbers.h"
#include "app/timing/solar_system.h"
#include "base/error.h"

namespace spinseek {
namespace {

constexpr double kMaxDays = 1e6;

int checked_day(double day) {
  if (!(std::abs(day) <= kMaxDays)) throw InputError("MJD {:g} is not a usable date", day);
  return static_cast<int>(day);
}

constexpr std::array kNames = {"TT", "TAI", "GPS", "UTC", "TDB", "TCB"};
constexpr double kTaiMinusGps = 19;
constexpr Mjd kTcbEqualsTdb{43144, ERFA_TTMTAI};
constexpr int kFirstDayOfLeapSeconds = 41317;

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

std::optional<TimeScale> time_scale_named(std::string_view name) {
  if (name == "TDT") return TimeScale::tt;
  for (std::size_t n = 0; n < kNames.size(); ++n) {
    if (name == kNames[n]) return static_cast<TimeScale>(n);
  }
  return std::nullopt;
}

const char* scale_name(TimeScale scale) { return kNames.at(static_cast<std::size_t>(scale)); }

Mjd standard_time(Mjd date, TimeScale scale) {
  switch (scale) {
    case TimeScale::tai:
      return date + ERFA_TTMTAI;
    case TimeScale::gps:
      return date + (kTaiMinusGps + ERFA_TTMTAI);
    case TimeScale::utc:
      return tt_from_utc(date);
    case TimeScale::tcb:
      return date - ERFA_ELB * (date - kTcbEqualsTdb);
    default:
      return date;
  }
}

Mjd standard_time(Mjd zero, double seconds, TimeScale scale) {
  const bool by_calendar = scale == TimeScale::utc && zero.day < kFirstDayOfLeapSeconds;
  return by_calendar || scale == TimeScale::tcb ? standard_time(zero + seconds, scale)
                                                : standard_time(zero, scale) + seconds;
}

double leap_seconds_within(Mjd zero, double seconds) {
  return std::round(tt_from_utc(zero + seconds) - standard_time(zero, seconds, TimeScale::utc));
}

}  // namespace spinseek
