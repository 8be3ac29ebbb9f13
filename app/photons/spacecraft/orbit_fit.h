// Fits Fermi's orbit over some days, as a circle that precesses and decays, to some of its zeniths.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "app/photons/spacecraft/zenith_triangle.h"

namespace spinseek {

// The zenith was one of these two, which may be alike.
struct ZenithFix {
  Mjd time;
  std::array<Vec3, 2> zeniths;
};

// Angles are in radians, and rates are per day.
struct FittedOrbit {
  Mjd epoch;
  double node = 0;
  double node_rate = 0;
  double longitude = 0;  // the node, plus the angle from it along the orbit
  double longitude_rate = 0;
  double half_acceleration = 0;
  // The mean distance from the Earth's centre, by Kepler's law with the Earth's bulge.
  double radius_metres = 0;

  Vec3 zenith(Mjd time) const;
};

// The fixes are in time order. Returns nothing if they are too few, span under three orbits, or
// follow no orbit with a radius from 6,650 to 7,000 km.
std::optional<FittedOrbit> fit_orbit(std::span<const ZenithFix> fixes);

}  // namespace spinseek
