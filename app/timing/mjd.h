// An instant, as a Modified Julian Date held to 15 picoseconds.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace spinseek {

inline constexpr double kSecondsPerDay = 86400;
inline constexpr double kSecondsPerYear = 365.25 * kSecondsPerDay;

// In TDB, unless the place that holds one says otherwise.
struct Mjd {
  int day = 0;
  double seconds = 0;  // from 0, below 86400

  // Rounded to half a microsecond.
  double days() const { return day + seconds / kSecondsPerDay; }
  auto operator<=>(const Mjd&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

// Both throw InputError unless the result is within a million days of MJD 0.
Mjd mjd_from_days(double days);
Mjd operator+(Mjd time, double seconds);
inline Mjd operator-(Mjd time, double seconds) { return time + -seconds; }

// In seconds. Over 15 years a double holds them to 30 ns.
inline double operator-(Mjd later, Mjd earlier) {
  return (later.day - earlier.day) * kSecondsPerDay + (later.seconds - earlier.seconds);
}

// Every digit counts. Nothing if the text is not a number of days in that range.
std::optional<Mjd> parse_mjd(std::string_view text);
// To a tenth of a nanosecond, without trailing zeros.
std::string format_mjd(Mjd time);

}  // namespace spinseek
