// A photon's direction, zenith angle and Earth azimuth fix Fermi's zenith by one spherical
// triangle.
#pragma once

#include <array>

#include "app/photons/events.h"

namespace spinseek {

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

}  // namespace spinseek
