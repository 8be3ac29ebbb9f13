#include "app/timing/time_scale.h"

#include <erfam.h>

#include <array>

#include "app/timing/solar_system.h"

namespace spinseek {
namespace {

constexpr std::array kNames = {"TT", "TAI", "GPS", "UTC", "TDB", "TCB"};
constexpr double kTaiMinusGps = 19;
constexpr Mjd kTcbEqualsTdb{43144, ERFA_TTMTAI};
constexpr int kFirstDayOfLeapSeconds = 41317;

}  // namespace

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
