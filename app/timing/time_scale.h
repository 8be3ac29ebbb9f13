// The time scales that files use, and the way from each to TT and TDB.
#pragma once

#include <optional>
#include <string_view>

#include "app/timing/mjd.h"

namespace spinseek {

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
