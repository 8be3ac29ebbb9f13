#include "app/space/priors.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace spinseek {
namespace {

constexpr double kDegreeInRadians = std::numbers::pi / 180;
constexpr double kJulianYearSeconds = 365.25 * 86400;

double nearest_in(Range range, double value) {
  return std::max(range.low, std::min(value, range.high));
}

}  // namespace

// Unless the rectangle holds the origin, the form is least on one of the two edges that face it.
bool EllipseForm::meets(Range x, Range y) const {
  const auto inside = [&](double u, double v) {
    return xx * u * u + 2 * xy * u * v + yy * v * v <= 1;
  };
  const double near_x = nearest_in(x, 0);
  const double near_y = nearest_in(y, 0);
  return xx == 0 || inside(near_x, nearest_in(y, -xy * near_x / yy)) ||
         inside(nearest_in(x, -xy * near_y / xx), near_y);
}

double EllipseForm::half_width() const { return std::sqrt(yy / (xx * yy - xy * xy)); }
double EllipseForm::half_height() const { return std::sqrt(xx / (xx * yy - xy * xy)); }

EllipseForm form_of(const SkyEllipse& ellipse, double turn_radians) {
  if (ellipse.major == 0) return {};
  const double angle = ellipse.angle * kDegreeInRadians + turn_radians;
  const double x = std::sin(angle);
  const double y = std::cos(angle);
  const double along = std::pow(ellipse.major / 3600 * kDegreeInRadians, -2);
  const double across = std::pow(ellipse.minor / 3600 * kDegreeInRadians, -2);
  return {along * x * x + across * y * y, (along - across) * x * y, along * y * y + across * x * x};
}

int OrbitEllipsoid::dimensions() const {
  return static_cast<int>(std::ranges::count_if(radii, [](double radius) { return radius > 0; }));
}

bool OrbitEllipsoid::meets(const Parameters& at, const Parameters& reach) const {
  double squares = 0;
  for (const Parameter i : {kA1, kFb, kTasc}) {
    const double radius = radii[i - kA1];
    if (!(radius > 0)) continue;
    const double middle = centre[i - kA1];
    const Range around{at[i] - reach[i], at[i] + reach[i]};
    const double nearest =
        i == kFb ? 1 / nearest_in(around, 1 / middle) : nearest_in(around, middle);
    const double offset = (nearest - middle) / radius;
    squares += offset * offset;
  }
  return squares <= 1;
}

double SearchPriors::steepest_f1(double hertz) const {
  if (least_age_years == 0) return -std::numeric_limits<double>::infinity();
  return -hertz / (2 * least_age_years * kJulianYearSeconds);
}

bool SearchPriors::hold(const Parameters& at) const {
  return form_of(ellipse).meets({at[kEast], at[kEast]}, {at[kNorth], at[kNorth]}) &&
         orbits.meets(at, {}) && at[kF1] >= steepest_f1(at[kF0]);
}

}  // namespace spinseek
