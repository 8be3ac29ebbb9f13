// Wander is what a pulsar's phase does beyond its Parameters: a slow drift of the node if it has an
// orbit, and else timing noise. The cascade and the follow-up take it as a sum of Legendre
// polynomials over the photons' span. All of this gives the same bits on every machine.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "app/space/search_info.h"

namespace spinseek {

// The terms start at the first degree that the Parameters lack. They are in seconds of the node's
// delay, or in turns of the spin.
inline constexpr std::size_t kWanderTerms = 6;
inline constexpr std::size_t kFirstNodeDegree = 2;
inline constexpr std::size_t kFirstSpinDegree = 4;
using WanderTerms = std::array<double, kWanderTerms>;
using ByDegree = std::array<double, kFirstSpinDegree + kWanderTerms>;

// A wander as a timing model takes it: the orbits or the turns that it adds at one time, and their
// derivatives there.
struct Wander {
  double about_seconds = 0;
  ByDegree derivatives{};
};

class WanderBasis {
 public:
  // The photons are by arrival.
  explicit WanderBasis(std::span<const Photon> photons);

  Ticks middle() const { return middle_; }
  double half_span() const { return half_span_; }  // in seconds

  ByDegree legendre(Ticks time) const;
  // `orbit_hertz` is 0 for an isolated pulsar.
  Wander wander_of(const WanderTerms& terms, double orbit_hertz) const;

 private:
  Ticks middle_;
  double half_span_;
};

// The share of a spin's rms timing noise that is left in this share of the span.
inline double noise_in_part(double share) { return share * share * std::sqrt(share); }

// How far each term may be from 0. Few pulsars have a half of that.
WanderTerms wander_bounds(const SearchInfo& search);

}  // namespace spinseek
