// Conversions between SI units and the integers of kernels/common. Scaling by a power of two and
// rounding to a whole number give the same bits on every machine.
#pragma once

#include <cmath>

#include "kernels/common/fixed_point.h"

namespace spinseek {

inline Ticks to_ticks(double seconds) { return std::llround(seconds * 0x1p32); }
inline double to_seconds(Ticks ticks) { return static_cast<double>(ticks) * 0x1p-32; }

inline Frequency to_frequency(double hertz) { return std::llround(hertz * 0x1p32); }
inline double to_hertz(Frequency frequency) { return static_cast<double>(frequency) * 0x1p-32; }

inline SpinDown to_spin_down(double hertz_per_second) {
  return std::llround(hertz_per_second * 0x1p88);
}
inline double to_hertz_per_second(SpinDown f1) { return static_cast<double>(f1) * 0x1p-88; }

inline i64 to_braking(double f2) { return std::llround(f2 / 6 * 0x1p120); }
inline double to_f2(i64 braking) { return static_cast<double>(braking) * 0x1p-120 * 6; }

inline i64 to_orbit_frequency(double hertz) { return std::llround(hertz * 0x1p64); }
inline double orbit_hertz(i64 frequency) { return static_cast<double>(frequency) * 0x1p-64; }

inline Turns to_turns(double turns) {
  return static_cast<Turns>(std::llround((turns - std::floor(turns)) * 0x1p32));
}
// Returns the phase in turns, between -1/2 and 1/2.
inline double signed_turns(Turns phase) { return static_cast<i32>(phase) * 0x1p-32; }

}  // namespace spinseek
