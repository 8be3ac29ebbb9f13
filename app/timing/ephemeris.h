// JPL's ephemerides of the solar system, each as its small difference from ERFA's.
#pragma once

#include <string_view>

#include "app/timing/mjd.h"
#include "app/timing/vector.h"

namespace spinseek {

enum class Ephemeris { de405, de421, de440 };

const char* ephemeris_name(Ephemeris ephemeris);

struct NamedEphemeris {
  Ephemeris nearest = Ephemeris::de421;
  bool is_exact = true;
};
// Reads a name such as DE421 or JPL-DE405, in any case.
NamedEphemeris ephemeris_named(std::string_view name);

// Returns where this ephemeris has the Earth, less where ERFA has it, in light-seconds. It is good
// to 0.3 µs from 1990 to 2050, and keeps its first and last values beyond them.
Vec3 earth_offset(Ephemeris ephemeris, Mjd date);

}  // namespace spinseek
