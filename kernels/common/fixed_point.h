// The integer units of times, frequencies and phases, and the one sine routine.
// Every result depends on these bits: a change here needs a new scoring version.
#pragma once

#include "kernels/common/portable.h"

SS_NAMESPACE_BEGIN

// NOLINTBEGIN(modernize-use-using)
typedef i64 Ticks;      // 2^-32 s from the search's epoch: 68 years either way
typedef i64 Frequency;  // 2^-32 Hz
typedef i64 SpinDown;   // the frequency's derivative, in 2^-88 Hz/s: up to 3e-8 either way
typedef u32 Turns;      // a phase in 2^-32 turns, which wraps by itself
// NOLINTEND(modernize-use-using)

#define SS_QUARTER_TURN 0x40000000U
#define SS_HALF_TURN 0x80000000U

// f t.
SS_FN Turns frequency_phase(Frequency f, Ticks t) { return (Turns)(((u64)f * (u64)t) >> 32); }

// f1 t^2 / 2, with t^2 in whole square seconds.
SS_FN Turns spin_down_phase(SpinDown f1, Ticks t) {
  const i64 squared = mul_high_i64(t, t);
  const u64 low = (u64)f1 * (u64)squared;
  return (Turns)(((u64)mul_high_i64(f1, squared) << 7) | (low >> 57));
}

// f2 t^3 / 6, for a sixth of f2 in 2^-120 Hz/s^2.
SS_FN Turns braking_phase(i64 f2, Ticks t) {
  return (Turns)mul_high_i64(f2, mul_high_i64(mul_high_i64(t, t), t)) << 8;
}

// |sin| times 2^31, good to 5e-9: the minimax polynomial of degree 9 over a quadrant.
SS_FN u32 sine_magnitude(Turns phase) {
  const u32 x = (phase << 2) ^ (0U - ((phase >> 30) & 1U));
  const u32 squared = mul_high_u32(x, x);
  u32 sum = 10033533U - mul_high_u32(323885U, squared);
  sum = 171129709U - mul_high_u32(sum, squared);
  sum = 1387195753U - mul_high_u32(sum, squared);
  sum = 3373259347U - mul_high_u32(sum, squared);
  return mul_high_u32(sum, x);
}

// The sine times 2^bits, for bits up to 30. Half a turn negates it exactly, so that a sum over
// millions of pairs has no bias.
SS_FN i32 fixed_sine(Turns phase, int bits) {
  const i32 magnitude = (i32)((sine_magnitude(phase) + (1U << (30 - bits))) >> (31 - bits));
  return phase < SS_HALF_TURN ? magnitude : -magnitude;
}

SS_FN i32 fixed_cosine(Turns phase, int bits) { return fixed_sine(phase + SS_QUARTER_TURN, bits); }

SS_NAMESPACE_END
