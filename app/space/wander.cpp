#include "app/space/wander.h"

#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr double kLargestNodeSeconds = 200;
constexpr double kSpinBoundPerRms = 6;

// Bonnet's recurrence is P(n) = rising x P(n - 1) - (rising - 1) P(n - 2).
constexpr ByDegree kRising = [] {
  ByDegree rising{};
  for (std::size_t n = 1; n < rising.size(); ++n) rising[n] = 2 - 1 / static_cast<double>(n);
  return rising;
}();

}  // namespace

WanderBasis::WanderBasis(std::span<const Photon> photons) {
  const u64 span = static_cast<u64>(photons.back().arrival) - photons.front().arrival;
  middle_ = photons.front().arrival + static_cast<Ticks>(span / 2);
  half_span_ = static_cast<double>(span >> 33) + 1;
}

ByDegree WanderBasis::legendre(Ticks time) const {
  const double x = to_seconds(time - middle_) / half_span_;
  ByDegree values{1, x};
  for (std::size_t n = 2; n < values.size(); ++n)
    values[n] = kRising[n] * x * values[n - 1] - (kRising[n] - 1) * values[n - 2];
  return values;
}

Wander WanderBasis::wander_of(const WanderTerms& terms, double orbit_hertz) const {
  const std::size_t first = orbit_hertz != 0 ? kFirstNodeDegree : kFirstSpinDegree;
  Wander wander{to_seconds(middle_)};
  // The coefficients of the last two polynomials, by power.
  ByDegree before{1};
  ByDegree last{0, 1};
  for (std::size_t n = 2; n < first + kWanderTerms; ++n) {
    ByDegree next{};
    for (std::size_t power = 0; power <= n; ++power) {
      next[power] =
          (power > 0 ? kRising[n] * last[power - 1] : 0) - (kRising[n] - 1) * before[power];
      if (n >= first) wander.derivatives[power] += terms[n - first] * next[power];
    }
    before = last;
    last = next;
  }
  double scale = orbit_hertz != 0 ? -orbit_hertz : 1;
  for (double power = 1; double& derivative : wander.derivatives) {
    derivative *= scale;
    scale *= power++ / half_span_;
  }
  return wander;
}

// Red noise has less in each further degree: a node's as about its square, and a spin's as its
// cube.
WanderTerms wander_bounds(const SearchInfo& search) {
  const Box& box = search.box;
  const bool orbits = box[kFb].high > 0;
  WanderTerms bounds{};
  if (orbits && box[kFb].fixed() && box[kTasc].fixed()) return bounds;
  const auto first = static_cast<double>(orbits ? kFirstNodeDegree : kFirstSpinDegree);
  for (double degree = first; double& bound : bounds) {
    const double ratio = first / degree++;
    bound = ratio * ratio *
            (orbits ? kLargestNodeSeconds : ratio * kSpinBoundPerRms * search.spin_noise_turns);
  }
  return bounds;
}

}  // namespace spinseek
