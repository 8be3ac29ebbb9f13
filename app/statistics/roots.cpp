#include "app/statistics/roots.h"

#include <boost/math/tools/toms748_solve.hpp>

namespace spinseek {

double root_in(Range range, const std::function<double(double)>& rising) {
  const double at_low = rising(range.low);
  if (at_low >= 0) return range.low;
  const double at_high = rising(range.high);
  if (!(at_low < 0 && at_high > 0)) return range.high;
  const boost::math::tools::eps_tolerance<double> ten_digits(34);
  std::uintmax_t most_calls = 200;
  return boost::math::tools::toms748_solve(rising, range.low, range.high, at_low, at_high,
                                           ten_digits, most_calls)
      .second;
}

}  // namespace spinseek
