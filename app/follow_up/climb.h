// Newton's method on a statistic.
#pragma once

#include "app/follow_up/statistic.h"

namespace spinseek::follow {

struct Summit {
  Point at{};
  double score = 0;  // as read there
};

struct Effort {
  u32 readings = 0;      // at most
  double tolerance = 0;  // it stops when a move would gain less than this part of the height
};

inline constexpr Effort kWhileGrowing{3, 0.03};

// A parameter whose range is one value takes that value. The others keep to their ranges, which is
// what a search's trials are counted over, unless the score is clear of noise.
Summit climb(const Statistic& statistic, const Point& start, const Ranges& ranges, Effort effort);

}  // namespace spinseek::follow
