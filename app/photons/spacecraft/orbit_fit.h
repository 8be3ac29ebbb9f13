// Fits Fermi's orbit over some days, as a circle that precesses and decays, to some of its zeniths.
#pragma once

#include <array>
#include <optional>
#include <span>
#include "app/photons/events.h"

namespace spinseek {

// A photon's direction, zenith angle and Earth azimuth fix Fermi's zenith by one spherical
// triangle.
inline constexpr double kFermiInclination = 25.58 * kRadiansPerDegree;

// The angles are in radians.
struct Zenith {
  double ra = 0;
  double dec = 0;

  // Whether the orbit reaches it. The Earth's pole drifts from the ICRS's by 0.14° in 25 years.
  bool possible() const { return std::abs(dec) < kFermiInclination + 0.4 * kRadiansPerDegree; }
  Vec3 direction(double turned_by = 0) const {
    return direction_of((ra - turned_by) / kRadiansPerDegree, dec / kRadiansPerDegree);
  }
};

// Returns both solutions, the one nearer the equator first.
std::array<Zenith, 2> solve_zenith(const Event& event);

// The pole of Fermi's orbit when its ascending node is at this right ascension.
Vec3 orbit_pole(double node_radians);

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
