// A closed interval.
#pragma once

#include <algorithm>

namespace spinseek {

struct Range {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
  double middle() const { return low + width() / 2; }
  bool fixed() const { return low == high; }
  bool holds(double value) const { return value >= low && value <= high; }
  // The factor must be positive.
  Range times(double factor) const { return {low * factor, high * factor}; }

  bool operator==(const Range&) const = default;
};

inline Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

}  // namespace spinseek
