// Timing noise as a table of dates and offsets: tempo2's IFUNC terms.
#pragma once

#include <vector>

#include "app/timing/mjd.h"

namespace spinseek {

struct OffsetTable {
  // The numbers are those of SIFUNC.
  enum class Interpolation { steps = 0, sinc = 1, linear = 2 };
  struct Point {
    Mjd date;
    double seconds = 0;
  };

  Interpolation interpolation = Interpolation::linear;
  std::vector<Point> points;  // by date, no two alike; for sinc at least two, evenly spaced

  // Steps and lines hold their first and last values beyond the table.
  double at(Mjd time) const;
};

}  // namespace spinseek
