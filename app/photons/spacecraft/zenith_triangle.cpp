#include "app/photons/spacecraft/zenith_triangle.h"

#include <algorithm>

namespace spinseek {

std::array<Zenith, 2> solve_zenith(const Event& event) {
  const double zenith = event.zenith_degrees * kRadiansPerDegree;
  const double azimuth = event.azimuth_degrees * kRadiansPerDegree;
  const double up = std::cos(zenith);
  const double north = std::sin(zenith) * std::cos(azimuth);
  const double east = std::sin(zenith) * std::sin(azimuth);

  // sin(photon's dec) = up sin(dec) + north cos(dec)
  const double ratio = std::sin(event.dec_degrees * kRadiansPerDegree) / std::hypot(up, north);
  const double angle = std::asin(std::clamp(ratio, -1.0, 1.0));
  const double tilt = std::atan2(north, up);
  const auto root = [&](double sum) {
    const double dec = std::remainder(sum - tilt, kRadiansPerTurn);
    const double outward = up * std::cos(dec) - north * std::sin(dec);
    return Zenith{event.ra_degrees * kRadiansPerDegree - std::atan2(east, outward), dec};
  };
  std::array roots = {root(angle), root(std::numbers::pi - angle)};
  if (std::abs(roots[1].dec) < std::abs(roots[0].dec)) std::swap(roots[0], roots[1]);
  return roots;
}

Vec3 orbit_pole(double node_radians) {
  return {std::sin(kFermiInclination) * std::sin(node_radians),
          -std::sin(kFermiInclination) * std::cos(node_radians), std::cos(kFermiInclination)};
}

}  // namespace spinseek
