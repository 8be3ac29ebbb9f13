// The cascade, which the literature calls a hierarchical follow-up. A cell that passes a low
// threshold becomes a candidate, and goes through stages with ever longer windows. Each stage
//   1. sums the candidate's phasors over short segments of the photons (add_stage_photon),
//   2. pairs neighbouring segments, which gives S and its gradient (add_link),
//   3. takes one Newton step toward the top of the peak (make_move), and
//   4. drops the candidate unless its score reaches the stage's threshold.
// docs/method.md derives it.
//
// All arithmetic is in integers, and no candidate depends on another, so the same cells pass on
// every device. kernels/backend/cascade.cpp is the plain loop over these functions.
#pragma once

#include "kernels/common/score.h"
#include "kernels/common/survivor.h"

SS_NAMESPACE_BEGIN

// A candidate moves along these axes. Along the first five, the phase is smooth in a segment.
#define SS_AXIS_FREQUENCY 0
#define SS_AXIS_F1 1
#define SS_AXIS_EAST 2
#define SS_AXIS_NORTH 3
#define SS_AXIS_SIDEBAND 4  // whole orbital frequencies, which a comb hardly tells apart
#define SS_AXIS_SINE 5      // of the template's orbital phase
#define SS_AXIS_COSINE 6    // likewise
#define SS_AXIS_DRIFT 7     // that cosine, times a photon's place in time
#define SS_SMOOTH_AXES 5
#define SS_AXES 8

#define SS_MAX_STAGES 24U
// A stage's photons are cut into legs, which threads can sum side by side. Each leg is a whole
// number of tiles.
#define SS_LEGS 4U
#define SS_TILE_PHOTONS 64U

// All stages share this frame. Amplitudes of phase count in 2^-8 turns.
struct CascadeFrame {
  Ticks start;          // the photons' times count from here
  Ticks middle;         // a candidate's frequency is given at this time
  SpinDown f1_origin;   // a candidate's spin-down counts from this
  u32 f1_shift;         // its unit is 2^this
  u32 frequency_shift;  // likewise
  u32 place_shift;      // from seconds to a place in time, which is within 2^11 of the middle
  i32 middle_place;
};

// A photon, as one stage reads it.
struct __attribute__((aligned(16))) StagePhoton {
  u32 seconds;
  u32 fraction;
  Turns per_f1;     // the phase that a unit of spin-down adds
  Turns at_origin;  // the phase of the frame's own spin-down
  i32 east;         // the observer's place, in 2^-15 light-seconds
  i32 north;
  i32 toward;
  short weight;  // up to 255
  short closes;  // 1 if it is the last of its segment
};

// A link joins a segment to the one that the stage summed before it.
struct __attribute__((aligned(16))) Link {
  i32 slopes[SS_SMOOTH_AXES];  // how much more a move shifts this one's phase, up to 255
  i32 place;                   // the segments' places in time, over 16
  i32 place_before;
  i32 joined;  // all ones if they are neighbours, else 0
};

struct Stage {
  u32 first_photon;
  u32 leg_photons;
  u32 first_links[SS_LEGS];
  u32 shift;       // of a segment's sums, so that no score overflows
  i32 noise_mean;  // of the score
  i32 levels;      // for each 2^32 of the score
  Level threshold;
  // This matrix takes the gradient, in units of 2^-24, to levels along orthogonal directions in
  // which the squared distance is the mismatch.
  i32 whiten[SS_AXES][SS_AXES];
  // This one takes a unit distance along those directions to the candidate's offsets, in 2^-8.
  i32 moves[SS_AXES][SS_AXES];
};

struct __attribute__((aligned(16))) CascadeCandidate {
  struct CellAddress address;
  Level score;
  i32 offsets[SS_AXES];  // from its cell
};

// A cell that passed every stage.
struct PassedCell {
  struct CellAddress address;
  Level score;
};

// A candidate's phase model, in the form that add_stage_photon needs.
struct Aim {
  u32 whole_hertz;
  u32 part_hertz;
  u32 f1;
  u32 east;
  u32 north;
  u32 toward;

  Turns orbit_phase;
  u32 orbit_high;  // the halves of its frequency
  u32 orbit_low;
  u32 orbit_east;
  u32 orbit_north;
  u32 sine;
  u32 lead;  // of sine times cosine: the light's time across the orbit shifts the orbit's own phase
  u32 cosine;
  u32 drift;
};

// A segment's sum of weighted phasors, and the sums of those times the orbit's sine and cosine.
struct Segment {
  i32 real;
  i32 imaginary;
  i32 sine_real;
  i32 sine_imaginary;
  i32 cosine_real;
  i32 cosine_imaginary;
};

// A stage's score and gradient. They are sums of integers, so legs may be added in any order.
struct Totals {
  i32 score;
  i32 gradient[SS_AXES];
};

// The cell's frequency at the frame's middle.
SS_FN Frequency middle_frequency(struct CascadeFrame frame, struct Grid grid, i32 offset,
                                 u32 f1_index) {
  return grid.centre + cell_frequency(grid, offset) +
         (mul_high_i64(grid.f1_first + grid.f1_step * f1_index, frame.middle) >> 24);
}

SS_FN struct Aim take_aim(struct CascadeFrame frame, struct Grid grid, u32 log2_cells,
                          struct Template where, struct CascadeCandidate candidate) {
  const u32 f1_index = candidate.address.f1_index;
  const Frequency f =
      middle_frequency(frame, grid, cell_offset(candidate.address.cell, log2_cells), f1_index);
  const u64 moved = (u64)f +
                    ((u64)(i64)candidate.offsets[SS_AXIS_FREQUENCY] << frame.frequency_shift) +
                    (u64)(i64)candidate.offsets[SS_AXIS_SIDEBAND] * (u64)grid.spacing;
  const u64 f1 = (u64)(grid.f1_first + grid.f1_step * f1_index) - (u64)frame.f1_origin;
  struct Aim aim;
  aim.whole_hertz = (u32)(moved >> 32);
  aim.part_hertz = (u32)moved;
  aim.f1 = (u32)((i64)f1 >> frame.f1_shift) + (u32)candidate.offsets[SS_AXIS_F1];
  aim.east = (u32)mul_high_i64(f, (i64)where.east * 262144) + (u32)candidate.offsets[SS_AXIS_EAST];
  aim.north =
      (u32)mul_high_i64(f, (i64)where.north * 262144) + (u32)candidate.offsets[SS_AXIS_NORTH];
  aim.toward = (u32)mul_high_i64(f, (i64)where.toward * 262144);

  const i64 fb = where.orbit_frequency;
  const u64 amplitude = (u64)mul_high_i64(f * 256, where.a1);
  const u64 speed = (u64)mul_high_i64(fb, where.a1) * 201U;  // over c, in 2^-37
  aim.orbit_phase = where.orbit_phase + (Turns)mul_high_i64(fb, frame.start);
  aim.orbit_high = (u32)((u64)fb >> 32);
  aim.orbit_low = (u32)fb;
  aim.orbit_east = (u32)(mul_high_i64(fb, where.east) >> 2);
  aim.orbit_north = (u32)(mul_high_i64(fb, where.north) >> 2);
  aim.sine = (u32)candidate.offsets[SS_AXIS_SINE] - (u32)amplitude;
  aim.lead = (u32)((i64)(amplitude * speed) >> 37);
  aim.cosine = (u32)candidate.offsets[SS_AXIS_COSINE];
  aim.drift = (u32)candidate.offsets[SS_AXIS_DRIFT];
  return aim;
}

SS_FN i32 magnitude_of(i32 value) { return value < 0 ? -value : value; }

// A parabola over each half turn, of height 2^14. It has all but 0.2% of its power at the sine.
SS_FN i32 quick_sine(Turns phase) {
  const i32 x = ((i32)phase >> 23) | 1;
  return x * (256 - magnitude_of(x));
}

// Returns the cosine times 2^15, good to 0.001.
SS_FN i32 fair_cosine(Turns phase) {
  const i32 x = (i32)(phase + SS_QUARTER_TURN) >> 15;
  const i32 parabola = (x * (65536 - magnitude_of(x))) >> 15;
  return (parabola * (25395 + ((7373 * magnitude_of(parabola)) >> 15))) >> 15;
}

SS_FN u32 scaled_product(u32 a, i32 b, int bits) { return (u32)((i32)(a * (u32)b) >> bits); }

// Each sum starts at half a unit, so that the final shift rounds it to the nearest.
SS_FN struct Segment empty_segment(u32 shift) {
  const i32 rounding = (i32)((1U << shift) >> 1);
  const struct Segment segment = {rounding, rounding, rounding, rounding, rounding, rounding};
  return segment;
}

SS_FN struct Segment add_stage_photon(struct Segment sums, struct Aim aim,
                                      struct StagePhoton photon, struct CascadeFrame frame,
                                      bool orbits) {
  Turns phase = photon.at_origin + aim.f1 * photon.per_f1 + aim.whole_hertz * photon.fraction +
                aim.part_hertz * photon.seconds + mul_high_u32(aim.part_hertz, photon.fraction) +
                aim.east * (u32)photon.east + aim.north * (u32)photon.north +
                aim.toward * (u32)photon.toward;
  i32 sine = 0;
  i32 cosine = 0;
  if (orbits) {
    const Turns orbit = aim.orbit_phase + aim.orbit_high * photon.seconds +
                        mul_high_u32(aim.orbit_low, photon.seconds) +
                        mul_high_u32(aim.orbit_high, photon.fraction) +
                        aim.orbit_east * (u32)(photon.east >> 12) +
                        aim.orbit_north * (u32)(photon.north >> 12);
    const i32 place = (i32)(photon.seconds >> frame.place_shift) - frame.middle_place;
    sine = fixed_sine(orbit, 24);
    cosine = fair_cosine(orbit);
    phase += (u32)sine * (aim.sine + scaled_product(aim.lead, cosine, 15)) +
             ((u32)cosine << 9) * (aim.cosine + scaled_product(aim.drift, place, 11));
  }
  const i32 real = photon.weight * quick_sine(phase + SS_QUARTER_TURN);
  const i32 imaginary = photon.weight * quick_sine(phase);
  sums.real += real;
  sums.imaginary += imaginary;
  if (orbits) {
    sums.sine_real += (real >> 9) * (sine >> 15);
    sums.sine_imaginary += (imaginary >> 9) * (sine >> 15);
    sums.cosine_real += (real >> 9) * (cosine >> 6);
    sums.cosine_imaginary += (imaginary >> 9) * (cosine >> 6);
  }
  return sums;
}

SS_FN struct Segment closed_segment(struct Segment sums, u32 shift) {
  const struct Segment closed = {sums.real >> shift,        sums.imaginary >> shift,
                                 sums.sine_real >> shift,   sums.sine_imaginary >> shift,
                                 sums.cosine_real >> shift, sums.cosine_imaginary >> shift};
  return closed;
}

// The score is the sum over segments of Re(Z* Y), where Y is the sum of a segment's Z and of its
// neighbours'. Its slope along an axis is in proportion to the sum of Im((G Z)* Y), where G is the
// phase's own slope.
SS_FN struct Totals add_link(struct Totals totals, struct Segment own, struct Segment before,
                             struct Link link, bool orbits) {
  const i32 real = before.real & link.joined;
  const i32 imaginary = before.imaginary & link.joined;
  totals.score +=
      own.real * (own.real + 2 * real) + own.imaginary * (own.imaginary + 2 * imaginary);
  const i32 twist = (own.real * imaginary - own.imaginary * real + 128) >> 8;
  totals.gradient[SS_AXIS_FREQUENCY] += twist * link.slopes[SS_AXIS_FREQUENCY];
  totals.gradient[SS_AXIS_F1] += twist * link.slopes[SS_AXIS_F1];
  totals.gradient[SS_AXIS_EAST] += twist * link.slopes[SS_AXIS_EAST];
  totals.gradient[SS_AXIS_NORTH] += twist * link.slopes[SS_AXIS_NORTH];
  if (orbits) {
    totals.gradient[SS_AXIS_SIDEBAND] += twist * link.slopes[SS_AXIS_SIDEBAND];
    const i32 both_real = own.real + real;
    const i32 both_imaginary = own.imaginary + imaginary;
    const i32 own_real = own.real & link.joined;
    const i32 own_imaginary = own.imaginary & link.joined;
    totals.gradient[SS_AXIS_SINE] +=
        own.sine_real * both_imaginary - own.sine_imaginary * both_real +
        before.sine_real * own_imaginary - before.sine_imaginary * own_real;
    const i32 now = own.cosine_real * both_imaginary - own.cosine_imaginary * both_real;
    const i32 then = before.cosine_real * own_imaginary - before.cosine_imaginary * own_real;
    totals.gradient[SS_AXIS_COSINE] += now + then;
    totals.gradient[SS_AXIS_DRIFT] +=
        ((now + 64) >> 7) * link.place + ((then + 64) >> 7) * link.place_before;
  }
  return totals;
}

SS_FN i64 clipped_to(i64 value, i64 bound) {
  return value < -bound ? -bound : (value > bound ? bound : value);
}

// Returns the square root, rounded down, of a value under 2^56.
SS_FN i64 integer_root(i64 value) {
  i64 root = 0;
  for (i64 bit = 134217728; bit > 0; bit >>= 1) {
    if ((root + bit) * (root + bit) <= value) root += bit;
  }
  return root;
}

SS_FN i64 whitened_slope(struct Totals totals, SS_GLOBAL const struct Stage* stage, int direction) {
  i64 sum = 0;
  for (int a = 0; a < SS_AXES; ++a) sum += (i64)stage->whiten[direction][a] * totals.gradient[a];
  return clipped_to(sum >> 24, 1 << 26);
}

// Takes one Newton step, no farther than a mismatch m of 1/2. It models the peak as S = height (1 -
// m), with a height of at least 4. The candidate's score becomes the S that the model expects after
// the step.
SS_FN struct CascadeCandidate make_move(struct CascadeCandidate candidate, struct Totals totals,
                                        SS_GLOBAL const struct Stage* stage) {
  const i64 score = clipped_to((((i64)totals.score - stage->noise_mean) * stage->levels) >> 32,
                               SS_HIGHEST_LEVEL / 4);
  // Unrolled, these loops would have a GPU load whole matrices into more registers than it has.
  i64 squared = 0;
  SS_ROLLED for (int b = 0; b < SS_AXES; ++b) {
    const i64 along = whitened_slope(totals, stage, b);
    squared += along * along;
  }
  const i64 height = score > 4 * SS_LEVELS_PER_SIGMA ? score : 4 * SS_LEVELS_PER_SIGMA;
  const i64 slope = integer_root(squared);
  // The move is the slopes over this, and these distances are in 2^-12.
  const i64 divisor = slope * 181 > height * 256 ? (slope * 181) >> 7 : 2 * height;
  const i64 per_slope = ((i64)1 << 44) / divisor;
  const i64 distance = (slope * per_slope) >> 32;
  candidate.score =
      (Level)(score + ((slope * distance) >> 12) - ((height * distance * distance) >> 24));
  i64 sums[SS_AXES] = {0, 0, 0, 0, 0, 0, 0, 0};
  SS_ROLLED for (int b = 0; b < SS_AXES; ++b) {
    const i64 along = (whitened_slope(totals, stage, b) * per_slope) >> 32;
    for (int a = 0; a < SS_AXES; ++a) sums[a] += stage->moves[a][b] * along;
  }
  for (int a = 0; a < SS_AXES; ++a) candidate.offsets[a] += (i32)((sums[a] + (1 << 19)) >> 20);
  return candidate;
}

SS_FN struct CascadeCandidate new_candidate(struct CellAddress address) {
  const struct CascadeCandidate candidate = {address, 0, {0, 0, 0, 0, 0, 0, 0, 0}};
  return candidate;
}

SS_NAMESPACE_END
