// What the photons' own times would put into a spectrum with no pulsar: by the edges of exposures,
// by flares and bursts, and by the steps of the clock.
#pragma once

#include <vector>

namespace spinseek {

struct TimeStructure {
  static constexpr int kLowestOctave = -30;

  double clock_step = 0;  // in seconds; 0 if none shows
  // Entry i bounds the root of Z², over 20 harmonics, that changes of the rate give at
  // 2^(kLowestOctave + i) Hz. Empty if that is not known.
  std::vector<double> bounds;
  // The offsets in Hz at which gaps make strong copies of a signal, the strongest first.
  std::vector<double> aliases;

  double bound(double hertz) const;
  // With the harmonics that fall near a multiple of the clock's frequency.
  double bound_with_clock(double hertz) const;
  // The most of a signal's amplitude that shows so far from it.
  double leak(double offset_hertz) const;

  bool operator==(const TimeStructure&) const = default;
};

}  // namespace spinseek
