// Flag values that are more than a plain number. All throw InputError, naming the flag.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/photons/read_photons.h"
#include "app/request/box_request.h"

namespace spinseek::cli {

// An MJD, or a Julian date.
Mjd date_flag(const char* flag, const std::string& text);
// In degrees, from those or from sexagesimal.
double ra_flag(const char* flag, const std::string& text);
double dec_flag(const char* flag, const std::string& text);

// LO:HI, or one value for both.
Range range_flag(const char* flag, const std::string& text);
DateRange date_range_flag(const char* flag, const std::string& text);

// VALUE+-SIGMA, also with +/- or ±, or as in 0.38197(8). Nothing if it has no such form.
std::optional<Gaussian> gaussian_flag(const char* flag, const std::string& text);
std::optional<DateGaussian> date_gaussian_flag(const char* flag, const std::string& text);

// These give days. A unit at the end, as in 5.4:5.5h, serves a number before it that has none.
double period_flag(const char* flag, const std::string& text);
Range period_range_flag(const char* flag, const std::string& text);
std::optional<Gaussian> period_gaussian_flag(const char* flag, const std::string& text);
// MAJOR,MINOR,ANGLE, and perhaps a confidence.
std::pair<SkyEllipse, std::optional<double>> ellipse_flag(const char* flag,
                                                          const std::string& text);
// Such as 95% or 0.95.
double share_flag(const char* flag, const std::string& text);
// In years, or with a unit.
double years_flag(const char* flag, const std::string& text);
// In arcseconds, or with a unit.
double arcseconds_flag(const char* flag, const std::string& text);
// In seconds, or with a unit.
double seconds_flag(const char* flag, const std::string& text);

// LO:HI, where either end may be left out.
Interval cut_flag(const char* flag, const std::string& text);
Interval date_cut_flag(const char* flag, const std::string& text);
// An MJD, or "fermi" for that mission's time 0.
Mjd origin_flag(const char* flag, const std::string& text);

// Such as "f2,pm".
std::vector<std::string> words_flag(const char* flag, const std::string& text);
// Such as "0.5,1".
std::vector<double> numbers_flag(const char* flag, const std::string& text);
// Such as "1,2".
std::vector<u32> harmonics_flag(const char* flag, const std::string& text);

}  // namespace spinseek::cli
