#include "app/statistics/distributions.h"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <numbers>

namespace spinseek {

double chance_above(double sigmas) { return std::erfc(sigmas / std::numbers::sqrt2) / 2; }

double chi_square_tail(double value, int degrees) {
  return cdf(complement(boost::math::chi_squared(degrees), value));
}

double chi_square_level(double chance, int degrees) {
  return quantile(complement(boost::math::chi_squared(degrees), chance));
}

double normal_sigmas(double s, double skewness) {
  const double spread = skewness / 6;
  return (std::cbrt(1 + s * skewness / 2) - 1 + spread * spread) / spread;
}

double noise_level(double chance, double skewness) {
  // A tiny search may ask for a chance of 1 or more, which has no quantile.
  const double usable = std::fmin(std::fmax(chance, 1e-300), chance_above(-5));
  const double sigmas = quantile(complement(boost::math::normal(), usable));
  const double spread = skewness / 6;
  return 2 / skewness * (std::pow(1 - spread * spread + sigmas * spread, 3) - 1);
}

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
