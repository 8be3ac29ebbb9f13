// An instant, as a Modified Julian Date held to 15 picoseconds.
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

}  // namespace spinseek
