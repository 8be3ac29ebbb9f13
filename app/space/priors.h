// The part of a box in which the pulsar is taken to lie. Only that part is screened, so only there
// does an upper limit hold.
#pragma once

#include <array>
#include <string>

#include "app/space/parameters.h"

namespace spinseek {

struct SkyEllipse {
  // Semi-axes in arcseconds; 0 for no ellipse.
  double major = 0;
  double minor = 0;
  double angle = 0;  // of the major axis, in degrees east of north

  bool operator==(const SkyEllipse&) const = default;
};

// An ellipse about the origin:  xx x² + 2 xy x y + yy y² ≤ 1.
struct EllipseForm {
  double xx = 0;  // 0 for none
  double xy = 0;
  double yy = 0;

  // Whether it shares a place with this rectangle. It gives the same bits on every machine.
  bool meets(Range x, Range y) const;
  double half_width() const;
  double half_height() const;
};

// The form is in radians, on axes that are turned by this angle from east toward north.
EllipseForm form_of(const SkyEllipse& ellipse, double turn_radians = 0);

// Its coordinates are the axis in light-seconds, the period in seconds and the node in seconds from
// the epoch.
struct OrbitEllipsoid {
  std::array<double, 3> centre{};
  std::array<double, 3> radii{};  // 0 where it sets no bound

  int dimensions() const;
  // Whether any of it lies within `reach` of `at`. It gives the same bits on every machine.
  bool meets(const Parameters& at, const Parameters& reach) const;

  bool operator==(const OrbitEllipsoid&) const = default;
};

struct SearchPriors {
  std::string source{};  // its name in a catalogue, in printable ASCII
  SkyEllipse ellipse{};  // within the box's circle
  OrbitEllipsoid orbits{};
  double least_age_years = 0;  // characteristic, -f0 / (2 f1); 0 for any

  // The probability that is covered: of the position, and of all Gaussian priors together. Each is
  // 0 if there is no such prior.
  double sky_coverage = 0;
  double coverage = 0;

  // The lowest f1 at this frequency. It is the same for a spin and for its harmonics.
  double steepest_f1(double hertz) const;
  bool hold(const Parameters& at) const;

  bool operator==(const SearchPriors&) const = default;
};

}  // namespace spinseek
