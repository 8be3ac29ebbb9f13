// The radio observatories at which a par file's phase 0 may be given.
#pragma once

#include <optional>
#include <string_view>

#include "app/timing/solar_system.h"

namespace spinseek {

// Returns a site's place in the ITRF, in metres, by any of its names or codes in tempo, tempo2 and
// PINT. The geocentre is one of them.
std::optional<Vec3> observatory_named(std::string_view name);

// Returns the detection at that place when its clock shows this UTC. Throws InputError.
Detection detect_on_ground(Mjd utc, Vec3 site_metres);

}  // namespace spinseek
