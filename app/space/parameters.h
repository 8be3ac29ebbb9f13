// A pulsar's searched parameters, and boxes of them.
#pragma once

#include <array>
#include <cstddef>

#include "base/range.h"
#include "kernels/common/follow.h"

namespace spinseek {

enum Parameter : std::size_t {
  kF0,     // Hz, at the epoch
  kF1,     // Hz/s
  kEast,   // radians from the search's centre
  kNorth,  // likewise
  kA1,     // light-seconds
  kFb,     // the orbit's frequency, in Hz; 0 for an isolated pulsar
  kTasc,   // seconds from the epoch
  kEps1,   // the eccentricity times the sine of the periastron's angle, as in ELL1
  kEps2,   // and times its cosine
  kF2,     // Hz/s², at the epoch
  kParameterCount
};

using Parameters = std::array<double, kParameterCount>;

using Box = std::array<Range, kParameterCount>;

Parameters middle_of(const Box& box);

// The integer phase model holds spin-downs in this range, in Hz/s.
inline constexpr Range kWidestF1{-0x1p-26, 0x1p-26};

// It holds these of F2, and of either part of the eccentricity.
inline constexpr double kWidestF2 = 4e-17;
inline constexpr double kWidestEps = 0.25;

// These give the same bits on every machine. Values beyond the integers' reach are clipped.
Template to_template(const Parameters& parameters);
FollowPoint to_follow_point(const Parameters& parameters);

// What a cell stands for. The box supplies the values that it fixes, bar the spin's, and picks the
// ascending node among its repetitions.
Parameters to_parameters(Frequency frequency, SpinDown f1, const Template& where, const Box& box);

// Returns the same orbit with a positive axis. Half an orbit turns the periastron too.
Parameters with_positive_axis(Parameters parameters);

}  // namespace spinseek
