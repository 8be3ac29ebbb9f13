// An instant, as a Modified Julian Date held to 15 picoseconds, and the way from the time scales
// that files use to TT and TDB.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace spinseek {

inline constexpr double kSecondsPerDay = 86400;
inline constexpr double kSecondsPerYear = 365.25 * kSecondsPerDay;

// A date is in TDB, unless the place that holds it says otherwise.
struct Mjd {
  int day = 0;
  double seconds = 0;  // from 0, below 86400

  // One double holds a date to only half a microsecond.
  double days() const { return day + seconds / kSecondsPerDay; }
  auto operator<=>(const Mjd&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

// Both throw InputError unless the result is within a million days of MJD 0.
Mjd mjd_from_days(double days);
Mjd operator+(Mjd time, double seconds);
inline Mjd operator-(Mjd time, double seconds) { return time + -seconds; }

// Returns seconds. Over 15 years a double holds them to 30 ns.
inline double operator-(Mjd later, Mjd earlier) {
  return (later.day - earlier.day) * kSecondsPerDay + (later.seconds - earlier.seconds);
}

// Keeps every digit. Returns nothing if the text is not a number of days in that range.
std::optional<Mjd> parse_mjd(std::string_view text);
// Writes the date to a tenth of a nanosecond, without trailing zeros.
std::string format_mjd(Mjd time);

enum class TimeScale { tt, tai, gps, utc, tdb, tcb };

// The name must be in upper case.
std::optional<TimeScale> time_scale_named(std::string_view name);
const char* scale_name(TimeScale scale);
inline bool is_barycentric(TimeScale scale) {
  return scale == TimeScale::tdb || scale == TimeScale::tcb;
}

// Returns TDB if the scale is barycentric, and otherwise TT. Throws InputError for UTC before 1960.
Mjd standard_time(Mjd date, TimeScale scale);

// This form takes seconds from a date. UTC's are real seconds, as the FITS standard has it; but a
// count from before 1972, such as Unix's, gives every day 86,400.
Mjd standard_time(Mjd zero, double seconds, TimeScale scale);

// Returns the leap seconds that such a count of UTC is taken to include.
double leap_seconds_within(Mjd zero, double seconds);

}  // namespace spinseek
