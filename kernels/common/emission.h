// When a photon left the pulsar, given a sky position and an orbit.
#pragma once

#include "kernels/common/fixed_point.h"

SS_NAMESPACE_BEGIN

#define SS_MAX_WEIGHT 65535U

struct Photon {
  Ticks arrival;  // at the barycentre, for the sky position at the search's centre
  // The observer's place from the barycentre, in 2^-21 light-seconds, along the unit vectors east,
  // north and toward the source at that position.
  i32 east;
  i32 north;
  i32 toward;
  u32 weight;  // up to SS_MAX_WEIGHT
};

// One sky position, orbit and second derivative of the frequency.
struct Template {
  Ticks a1;             // the projected axis, as light time; 0 for an isolated pulsar
  i64 orbit_frequency;  // in 2^-64 Hz
  Turns orbit_phase;    // past the ascending node, at the epoch
  // The unit vector to this position less the one to the centre, in 2^-31, along a Photon's axes.
  i32 east;
  i32 north;
  i32 toward;
  // The eccentricity times the sine and the cosine of the periastron's angle, in 2^-30.
  i32 eps1;
  i32 eps2;
  i64 f2;  // as braking_phase takes it
};

SS_FN Ticks barycentric_time(struct Photon photon, struct Template where) {
  return photon.arrival + (((i64)photon.east * where.east) >> 20) +
         (((i64)photon.north * where.north) >> 20) + (((i64)photon.toward * where.toward) >> 20);
}

SS_FN Turns orbit_angle(struct Template where, Ticks emitted) {
  return where.orbit_phase + (Turns)mul_high_i64(where.orbit_frequency, emitted);
}

SS_FN bool is_eccentric(struct Template where) { return (where.eps1 | where.eps2) != 0; }

// Of two numbers in 2^-30.
SS_FN i32 fixed_product(i32 a, i32 b) { return (i32)(((i64)a * b) >> 30); }

// How far the pulsar lies behind the centre of its orbit, in axes, given the sine and cosine of the
// mean angle from the node. It is Kepler's ellipse to the third order, as the ELL1 model has it.
SS_FN i32 ellipse_depth(struct Template where, i32 sine, i32 cosine) {
  // The eccentricity times the cosine and the sine of the mean anomaly.
  const i32 x = fixed_product(where.eps2, cosine) + fixed_product(where.eps1, sine);
  const i32 y = fixed_product(where.eps2, sine) - fixed_product(where.eps1, cosine);
  const i32 yy = fixed_product(y, y);
  const i32 outward = -x - yy - fixed_product(x, yy) * 3 / 2;
  const i32 ahead = 2 * y + fixed_product(y, (x + fixed_product(x, x)) / 2 - yy * 2 / 3);
  return sine + fixed_product(sine, outward) + fixed_product(cosine, ahead) + where.eps1 * 3 / 2;
}

SS_FN Ticks delay_at_depth(struct Template where, i32 depth) {
  return mul_high_i64(where.a1 * 4, (i64)depth * 4294967296L);
}

SS_FN Ticks orbit_delay(struct Template where, Ticks emitted) {
  const Turns phase = orbit_angle(where, emitted);
  const i32 sine = fixed_sine(phase, 30);
  return delay_at_depth(
      where, is_eccentric(where) ? ellipse_depth(where, sine, fixed_cosine(phase, 30)) : sine);
}

// Three rounds leave an error of a1 (v/c)^3: a nanosecond for any known binary.
SS_FN Ticks emission_time(struct Photon photon, struct Template where) {
  const Ticks arrived = barycentric_time(photon, where);
  Ticks emitted = arrived;
  if (where.a1 != 0) {
    for (int i = 0; i < 3; ++i) emitted = arrived - orbit_delay(where, emitted);
  }
  return emitted;
}

SS_NAMESPACE_END
