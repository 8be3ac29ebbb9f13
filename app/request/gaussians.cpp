#include "app/request/gaussians.h"

#include <cmath>

#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

int with_spread(const auto&... priors) { return ((priors && priors->sigma > 0 ? 1 : 0) + ...); }

}  // namespace

int Gaussians::in_orbit() const { return with_spread(a1, pb, tasc); }
int Gaussians::outside_orbit() const { return with_spread(f0, f1, f2, ecc); }

double share_within(double sigmas, int dimensions) {
  return 1 - chi_square_tail(sigmas * sigmas, dimensions);
}

double sigmas_holding(double share, int dimensions) {
  constexpr double kMargin = 5e-12;  // so that the share of exactly 1σ rounds one way everywhere
  return std::ceil(1000 * (std::sqrt(chi_square_level(1 - share, dimensions)) + kMargin)) / 1000;
}

}  // namespace spinseek
