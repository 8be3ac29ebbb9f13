// Flag values that are more than a plain number. All throw InputError, naming the flag.
#pragma once

#include <string>
#include <vector>

#include "app/space/parameters.h"
#include "app/timing/mjd.h"

namespace spinseek::cli {

Mjd date_flag(const char* flag, const std::string& text);
// In degrees, from those or from sexagesimal.
double ra_flag(const char* flag, const std::string& text);
double dec_flag(const char* flag, const std::string& text);

// LO:HI, or one number, within `allowed`.
Range range_flag(const char* flag, const std::string& text, Range allowed);
// The same of MJDs, as seconds from the epoch.
Range date_range_flag(const char* flag, const std::string& text, Mjd epoch);

// In arcseconds, or with a unit.
double radians_flag(const char* flag, const std::string& text);
// In seconds, or with a unit.
double seconds_flag(const char* flag, const std::string& text);

// Such as "1,2". Sorted, with no repeats.
std::vector<u32> harmonics_flag(const char* flag, const std::string& text);

}  // namespace spinseek::cli
