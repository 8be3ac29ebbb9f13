#pragma once

#include "app/space/parameters.h"

namespace spinseek {

// The value in `range` at which `reached` turns true; its upper end if it never does.
template <class Reached>
double bisect(Range range, Reached reached) {
  for (int i = 0; i < 40; ++i) (reached(range.middle()) ? range.high : range.low) = range.middle();
  return range.high;
}

}  // namespace spinseek
