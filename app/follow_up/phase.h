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
  // It takes the first `terms` of the point: the Parameters, or all.
  PhaseModel(const Point& at, std::size_t terms, Frequency spacing, const WanderBasis& basis);

  std::vector<Turns> phases(std::span<const Photon> photons) const;
  // Returns the derivative of the photon's phase, in turns, with respect to each term.
  Point slopes(const Photon& photon) const;

 private:
  const Circle& circle_ = Circle::shared();
  Point at_;
  std::size_t terms_;
  Frequency spacing_;
  WanderBasis basis_;
  FollowPoint steady_;
};

}  // namespace spinseek::follow
