#pragma once

#include <functional>

#include "base/range.h"

namespace spinseek {

// Returns where a rising function reaches 0 in `range`, or the nearer end if it does not cross 0.
double root_in(Range range, const std::function<double(double)>& rising);

}  // namespace spinseek
