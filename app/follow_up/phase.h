// The follow-up's model of a signal's phase. It gives the same bits on every machine.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "app/space/wander.h"

namespace spinseek::follow {

// These follow the Parameters. Each is small enough to add to the phase in proportion.
enum Term : std::size_t {
  kWander = kParameterCount,  // and one more for each further term
  // Whole frequencies of a comb's orbit, which the comb lets vary smoothly.
  kSidebands = kWander + kWanderTerms,
  kTermCount
};

using Point = std::array<double, kTermCount>;
using Ranges = std::array<Range, kTermCount>;

// In these, the further terms are zero, and their ranges hold only zero.
Point point_of(const Parameters& at);
Ranges ranges_of(const Box& box);

Parameters parameters_of(const Point& at);
WanderTerms wander_terms_of(const Point& at);

// The same pulsar at this multiple of the frequency.
Point at_ratio(Point at, double ratio);

struct Phasor {
  double real = 0;
  double imaginary = 0;

  void add(const Phasor& more, double weight) {
    real += weight * more.real;
    imaginary += weight * more.imaginary;
  }
  double dot(const Phasor& other) const { return real * other.real + imaginary * other.imaginary; }
  double cross(const Phasor& other) const {
    return real * other.imaginary - imaginary * other.real;
  }
};

class Circle {
 public:
  static const Circle& shared();
  const Phasor& operator[](Turns phase) const { return points_[phase >> (32 - kBits)]; }

 private:
  static constexpr u32 kBits = 11;
  Circle();
  std::array<Phasor, 1 << kBits> points_;
};

class PhaseModel {
 public:
  // `legendre` has the WanderBasis at each photon. If it is empty, only the Parameters count. Both
  // must outlive it.
  PhaseModel(const Point& at, Frequency spacing, std::span<const Photon> photons,
             std::span<const ByDegree> legendre);

  std::vector<Turns> phases() const;
  // Returns the derivative of photon j's phase, in turns, with respect to each term.
  Point slopes(std::size_t j) const;
  // Returns the sum of those, each times its factor.
  Point sum_of_slopes(std::span<const double> factors) const;

 private:
  template <class Take>
  void for_each_slope(std::size_t j, Take take) const;

  const Circle& circle_ = Circle::shared();
  Point at_;
  Frequency spacing_;
  std::span<const Photon> photons_;
  std::span<const ByDegree> legendre_;
  FollowPoint steady_;
};

}  // namespace spinseek::follow
