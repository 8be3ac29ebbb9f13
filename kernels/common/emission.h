// When a photon left the pulsar, given a sky position and a circular orbit.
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

// One sky position and orbit.
struct Template {
  Ticks a1;             // the projected axis, as light time; 0 for an isolated pulsar
  i64 orbit_frequency;  // in 2^-64 Hz
  Turns orbit_phase;    // past the ascending node, at the epoch
  // The unit vector to this position less the one to the centre, in 2^-31, along a Photon's axes.
  i32 east;
  i32 north;
  i32 toward;
};

SS_FN Ticks barycentric_time(struct Photon photon, struct Template where) {
  return photon.arrival + (((i64)photon.east * where.east) >> 20) +
         (((i64)photon.north * where.north) >> 20) + (((i64)photon.toward * where.toward) >> 20);
}

SS_FN Turns orbit_angle(struct Template where, Ticks emitted) {
  return where.orbit_phase + (Turns)mul_high_i64(where.orbit_frequency, emitted);
}

SS_FN Ticks orbit_delay(struct Template where, Ticks emitted) {
  const Turns phase = orbit_angle(where, emitted);
  return mul_high_i64(where.a1 * 4, (i64)fixed_sine(phase, 30) * 4294967296L);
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
