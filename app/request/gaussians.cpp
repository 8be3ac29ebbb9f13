#include "app/request/gaussians.h"

#include <cmath>
#include <numbers>

#include "app/statistics/bisect.h"

namespace spinseek {
namespace {

int with_spread(const auto&... priors) { return ((priors && priors->sigma > 0 ? 1 : 0) + ...); }

}  // namespace

int Gaussians::in_orbit() const { return with_spread(a1, pb, tasc); }
int Gaussians::outside_orbit() const { return with_spread(f0, f1, f2, ecc); }

double share_within(double sigmas, int dimensions) {
  const double density = std::exp(-sigmas * sigmas / 2);
  if (dimensions == 2) return 1 - density;
  const double on_a_line = std::erf(sigmas / std::numbers::sqrt2);
  if (dimensions == 1) return on_a_line;
  return on_a_line - std::sqrt(2 / std::numbers::pi) * sigmas * density;
}

double sigmas_holding(double share, int dimensions) {
  const auto holds = [&](double sigmas) { return share_within(sigmas, dimensions) >= share; };
  return std::ceil(1000 * bisect({0, 10}, holds)) / 1000;
}

}  // namespace spinseek
