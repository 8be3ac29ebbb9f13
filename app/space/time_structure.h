// What the photons' own times would put into a spectrum with no pulsar: by the edges of exposures,
// by flares, bursts and flicker, and by the steps of the clock. The follow-up calls these, so they
// use only correctly rounded operations.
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
  // By the same octaves, the mean power that flicker adds, in units of the photons' own noise.
  // Empty if none shows.
  std::vector<double> flicker{};

  double bound(double hertz) const;
  // This bound adds the harmonics that fall near a multiple of the clock's frequency, for a spin
  // that drifts by up to `sweep` to either side.
  double bound_with_clock(double hertz, double sweep = 0) const;
  // The most S that changes of the rate give at this one frequency, in a span of so many windows.
  double most_s(double hertz, double windows) const;
  // The most of a signal's amplitude that shows so far from it.
  double leak(double offset_hertz) const;
  // The mean power of noise, which is 1 without flicker.
  double noise_power(double hertz) const;
  // Returns the distance from the nearest multiple of the clock's frequency, 0 included, less any
  // Doppler shift.
  double offset_from_clock(double hertz) const;

  bool operator==(const TimeStructure&) const = default;
};

}  // namespace spinseek
