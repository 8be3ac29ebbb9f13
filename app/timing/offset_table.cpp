#include "app/timing/offset_table.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spinseek {

double OffsetTable::at(Mjd time) const {
  if (points.empty()) return 0;
  if (interpolation == Interpolation::sinc) {
    const double spacing = points[1].date - points[0].date;
    double sum = 0;
    for (const Point& point : points) {
      const double x = std::numbers::pi * (time - point.date) / spacing;
      sum += x == 0 ? point.seconds : point.seconds * std::sin(x) / x;
    }
    return sum;
  }
  const auto after = std::partition_point(points.begin(), points.end(),
                                          [time](const Point& p) { return p.date <= time; });
  if (after == points.begin()) return after->seconds;
  const Point& before = after[-1];
  if (after == points.end() || interpolation == Interpolation::steps) return before.seconds;
  return std::lerp(before.seconds, after->seconds,
                   (time - before.date) / (after->date - before.date));
}

}  // namespace spinseek
