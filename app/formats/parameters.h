// A pulsar's searched parameters, and boxes of them.
#pragma once

#include <array>
#include <cstddef>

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
  kParameterCount
};

using Parameters = std::array<double, kParameterCount>;

struct Range {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
  double middle() const { return low + width() / 2; }
  bool fixed() const { return low == high; }
  bool holds(double value) const { return value >= low && value <= high; }
  // For a positive factor.
  Range times(double factor) const { return {low * factor, high * factor}; }
};

Range hull(Range a, Range b);

using Box = std::array<Range, kParameterCount>;

Parameters middle_of(const Box& box);

// These give the same bits on every machine. Values beyond the integers' reach are clipped.
Template to_template(const Parameters& parameters);
FollowPoint to_follow_point(const Parameters& parameters);

// What a cell stands for. The box supplies the values that it fixes, bar the spin's, and picks the
// ascending node among its repetitions.
Parameters to_parameters(Frequency frequency, SpinDown f1, const Template& where, const Box& box);

// The same orbit with a positive axis.
Parameters with_positive_axis(Parameters parameters);

template <class Archive>
void fields(Archive& archive, Range& range) {
  archive(range.low, range.high);
}

template <class Archive, class T, std::size_t N>
void fields(Archive& archive, std::array<T, N>& values) {
  for (T& value : values) archive(value);
}

}  // namespace spinseek
