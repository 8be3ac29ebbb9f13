// Where a source is, in the ICRS.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/timing/ephemeris.h"
#include "app/timing/mjd.h"
#include "app/timing/vector.h"

namespace spinseek {

struct SkyPosition {
  double ra_degrees = 0;
  double dec_degrees = 0;
  double pm_ra_mas_per_year = 0;  // times cos(dec), as in par files
  double pm_dec_mas_per_year = 0;
  double parallax_mas = 0;
  Mjd epoch{51544, 43200};                 // when it was at ra and dec
  Ephemeris ephemeris = Ephemeris::de421;  // It places the barycentre that the source is timed at.

  bool moves() const { return pm_ra_mas_per_year != 0 || pm_dec_mas_per_year != 0; }
};

struct SkyAxes {
  Vec3 east;
  Vec3 north;
  Vec3 toward;
};

// Returns the unit vectors at the position's own epoch.
SkyAxes sky_axes(const SkyPosition& position);
Vec3 direction_of(double ra_degrees, double dec_degrees);

// Returns the proper motion in radians a second.
Vec3 motion_per_second(const SkyPosition& position);

// Returns the same source, with ra and dec as they are at another epoch.
SkyPosition at_epoch(const SkyPosition& position, Mjd epoch);
// Returns the position along a vector, with the motion, parallax and epoch of `like`.
SkyPosition position_toward(Vec3 direction, const SkyPosition& like = {});

double separation_degrees(const SkyPosition& a, const SkyPosition& b);

// These read degrees from "299.903" or from "19:59:36.74" (also with spaces, or as 19h59m36.74s).
// They return nothing if the text is neither, or is out of range.
std::optional<double> parse_ra(std::string_view text);
std::optional<double> parse_dec(std::string_view text);

// These write sexagesimal angles, as in par files.
std::string format_ra(double degrees);
std::string format_dec(double degrees);

}  // namespace spinseek
