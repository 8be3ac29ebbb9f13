#include "app/space/tiling.h"

#include <algorithm>
#include <cmath>

namespace spinseek {

std::vector<std::size_t> Patch::free() const {
  std::vector<std::size_t> spanned;
  for (std::size_t i = kEast; i < kF2; ++i) {
    if (!box[i].fixed()) spanned.push_back(i);
  }
  return spanned;
}

double Patch::volume() const {
  double product = 1;
  for (const std::size_t i : free()) product *= box[i].width();
  return product;
}

double Patch::tightness() const {
  const std::vector<std::size_t> spanned = free();
  if (spanned.empty() || !(box[kA1].high > 0)) return 1;
  const double low = box[kA1].low / box[kA1].high;
  double sum = 0;
  for (const std::size_t i : spanned) sum += i >= kFb ? (1 + low + low * low) / 3 : 1;
  return sum / static_cast<double>(spanned.size());
}

bool Tiling::wanted(const Parameters& at, const Parameters& reach) const {
  const auto nearest = [&](Parameter i) { return std::max(std::abs(at[i]) - reach[i], 0.0); };
  const auto squared = [&](Parameter i) { return nearest(i) * nearest(i); };
  if (squared(kEast) + squared(kNorth) > sky_radius * sky_radius) return false;
  const auto around = [&](Parameter i) { return Range{at[i] - reach[i], at[i] + reach[i]}; };
  if (!ellipse.meets(around(kEast), around(kNorth)) || !orbits.meets(at, reach)) return false;
  if (eccentricity.high > 0) {
    const auto farthest = [&](Parameter i) {
      return (std::abs(at[i]) + reach[i]) * (std::abs(at[i]) + reach[i]);
    };
    if (squared(kEps1) + squared(kEps2) > eccentricity.high * eccentricity.high ||
        farthest(kEps1) + farthest(kEps2) < eccentricity.low * eccentricity.low)
      return false;
  }
  return mass_limit == 0 || nearest(kA1) * squared(kA1) * squared(kFb) <= mass_limit;
}

Parameters Tiling::unturned(Parameters at) const {
  const double along = at[kEast];
  const double across = at[kNorth];
  at[kEast] = sky_cosine * along - sky_sine * across;
  at[kNorth] = sky_sine * along + sky_cosine * across;
  return at;
}

}  // namespace spinseek
