// What F2 and the eccentricity cost a statistic that has no steps in them.
#pragma once

#include "app/plan/request.h"

namespace spinseek {

// The mismatch at the edge of the ranges that were asked for, and at the top frequency. The window
// and the comb are those without a taper that have the same spread of lags.
double higher_order_mismatch(const SearchRequest& request, double span_seconds,
                             double window_seconds, double comb_width);

}  // namespace spinseek
