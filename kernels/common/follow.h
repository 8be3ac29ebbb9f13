// The follow-up's two statistics at one point, a photon at a time. All sums are of integers, so
// they may be added in any order. kernels/backend/follow_score.cpp is the plain loop over these.
#pragma once

#include "kernels/common/emission.h"

SS_NAMESPACE_BEGIN

#define SS_MAX_FOLLOW_PHOTONS (1U << 18)  // so that a sum of phasors fits 31 bits
#define SS_MAX_HARMONICS 20U
#define SS_CIRCLE_BITS 10U
#define SS_BLOCK_SEGMENTS 2048U  // so that a block's sums fit 16 KiB of local memory

// A spin, sky position and orbit.
struct FollowPoint {
  Frequency frequency;
  i64 fine_frequency;  // added to it, in 2^-64 Hz
  SpinDown f1;
  struct Template where;
};

struct Phasor {
  i32 real;
  i32 imaginary;
};

SS_FN Turns spin_phase(Ticks emitted, struct FollowPoint point) {
  return frequency_phase(point.frequency, emitted) +
         (Turns)mul_high_i64(point.fine_frequency, emitted) + spin_down_phase(point.f1, emitted);
}

SS_FN Turns follow_phase(struct Photon photon, struct FollowPoint point) {
  return spin_phase(emission_time(photon, point.where), point);
}

// Phases are cut to 2^SS_CIRCLE_BITS places on the circle, so that a table may hold them all.
SS_FN u32 circle_place(Turns phase) { return phase >> (32U - SS_CIRCLE_BITS); }

SS_FN struct Phasor circle_phasor(u32 place) {
  const Turns phase = place << (32U - SS_CIRCLE_BITS);
  struct Phasor result;
  result.real = fixed_cosine(phase, 14);
  result.imaginary = fixed_sine(phase, 14);
  return result;
}

// Of length weight / 16.
SS_FN struct Phasor weighted_phasor(u32 weight, struct Phasor on_circle) {
  struct Phasor result;
  result.real = ((i32)weight * on_circle.real + (1 << 17)) >> 18;
  result.imaginary = ((i32)weight * on_circle.imaginary + (1 << 17)) >> 18;
  return result;
}

SS_FN i64 phasor_product(struct Phasor a, struct Phasor b) {
  return (i64)a.real * b.real + (i64)a.imaginary * b.imaginary;
}

// The semicoherent statistic. Photons fall into segments of 2^log2_ticks by their arrival, counted
// from the first photon's, and SS_BLOCK_SEGMENTS segments make a block.
SS_FN u64 follow_segment(Ticks arrival, Ticks first_arrival, u32 log2_ticks) {
  return (u64)(arrival - first_arrival) >> log2_ticks;
}

// A point's score is the sum of this over all segments. The arguments are the sums of the weighted
// phasors in a segment and in the two before it, which count as zero if they are in another block.
SS_FN i64 segment_power(struct Phasor own, struct Phasor previous, struct Phasor before_that) {
  return phasor_product(own, own) +
         2 * (phasor_product(own, previous) + phasor_product(own, before_that));
}

// The coherent statistic. With this of the sum of all weighted phasors at n times the phase, a
// point's score is the largest over m of  (power 1 + ... + power m) - (m - 1) penalty.
SS_FN i64 harmonic_power(struct Phasor sum) { return phasor_product(sum, sum) >> 4; }

SS_NAMESPACE_END
