// The integer phase model and the limits of the follow-up, which runs on the host.
#pragma once

#include "kernels/common/emission.h"

// The most photons that a unit may carry, and the most harmonics that H sums.
#define SS_MAX_FOLLOW_PHOTONS (1U << 18)
#define SS_MAX_HARMONICS 20U

namespace spinseek {

// A spin, sky position and orbit.
struct FollowPoint {
  Frequency frequency;
  i64 fine_frequency;  // added to it, in 2^-64 Hz
  SpinDown f1;
  Template where;
};

// Returns f t + f1 t^2 / 2 + f2 t^3 / 6 for a photon that left the pulsar at time t.
inline Turns spin_phase(Ticks emitted, const FollowPoint& point) {
  return frequency_phase(point.frequency, emitted) +
         static_cast<Turns>(mul_high_i64(point.fine_frequency, emitted)) +
         spin_down_phase(point.f1, emitted) +
         (point.where.f2 != 0 ? braking_phase(point.where.f2, emitted) : 0);
}

}  // namespace spinseek
