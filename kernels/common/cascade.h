// The cascade, which the literature calls a hierarchical follow-up. A cell that passes a low
// threshold becomes a candidate, and goes through stages with ever longer windows. Each stage
//   1. sums the candidate's phasors over short segments of the photons (add_photon),
//   2. pairs neighbouring segments, which gives S and its gradient (close_segment),
//   3. moves the candidate toward the top of the peak (make_move), and
//   4. drops the candidate unless its score reaches the stage's threshold.
// docs/explanation/method.md derives it.
//
// The candidates of one template share a design matrix, with a DesignRow for each photon and a
// column for each axis along which they may move. A candidate's phase is a linear form in that row.
// Nothing here knows what an axis means.
//
// All arithmetic is in integers, and no candidate depends on another, so the same cells pass on
// every device. kernels/backend/cascade.cpp is the plain loop over these functions.
#pragma once

#include "kernels/common/score.h"
#include "kernels/common/survivor.h"

SS_NAMESPACE_BEGIN

// Axes come in fours. The first is the frequency, and none of the first four has a Wave. An
// orbit needs more than those.
#define SS_PLAIN_AXES 4U
#define SS_MAX_AXES 12U
#define SS_MAX_STAGES 24U
// The axes that have offsets in the first stage. Only a comb gives any, and it needs an orbit.
#define SS_FIRST_MOVED(axes) ((axes) > SS_PLAIN_AXES ? 1U : 0U)

// A stage's photons are cut into legs of one length, which threads can sum side by side. All legs
// together are a whole number of tiles.
#define SS_MAX_LEGS 32U
#define SS_TILE_PHOTONS 256U

#define SS_PHASOR_BITS 5
#define SS_PHASORS (1U << SS_PHASOR_BITS)
#define SS_PHASOR_LENGTH 16
#define SS_LARGEST_SLOPE 255

// An axis's column is a table over the photons, times sin(multiple θ + lead) unless the multiple is
// 0. θ is the phase of the template's orbit.
struct Wave {
  u32 multiple;
  Turns lead;
};

struct StageDesign {
  u32 axes;
  u32 frequency_shift;  // the first axis's unit is 2^this
  struct Wave waves[SS_MAX_AXES];
};

// A photon, as the candidates of one template see it. The weight is the stage's.
struct DesignRow {
  struct PhotonPhases phases;
  Turns columns[SS_MAX_AXES];
};

// What follows a photon in a stage's order.
#define SS_SEGMENT_GOES_ON 0U
#define SS_NEIGHBOUR_NEXT 1U
#define SS_STRANGER_NEXT 2U

struct __attribute__((aligned(16))) StagePhoton {
  u32 photon;
  u32 weight;  // up to 255
  u32 next;
  u32 link;  // if it is the last of its segment
};

// A link joins a segment to the one before it. Its slope along an axis says how much more a move
// shifts this one's phase. It takes each segment as one photon, with this time and these tables.
struct Link {
  Ticks time;
  Ticks time_before;
  i32 tables[SS_MAX_AXES];  // in 2^-8
  i32 tables_before[SS_MAX_AXES];
};

struct Stage {
  u32 first_photon;
  u32 photons;
  u32 legs;
  // If a segment spans much of an orbit, waves get their gradient from each photon instead of from
  // the links. This has a bit for each such axis.
  u32 tilted;
  u32 shift;       // of a segment's sums, so that no score overflows
  i32 noise_mean;  // of the score
  i32 levels;      // for each 2^32 of the score
  Level threshold;
  // This matrix takes the gradient, in units of 2^-24, to levels along orthogonal directions in
  // which the squared distance is the mismatch.
  i32 whiten[SS_MAX_AXES][SS_MAX_AXES];
  // This one takes the slopes along those directions to the candidate's offsets, in 2^-8.
  i32 moves[SS_MAX_AXES][SS_MAX_AXES];
};

struct CascadeCandidate {
  struct CellAddress address;
  Level score;
  i32 offsets[SS_MAX_AXES];  // from its cell
};

// A cell that passed every stage.
struct PassedCell {
  struct CellAddress address;
  Level score;
};

// A stage's score and gradient. They are sums of integers, so legs may be added in any order.
struct Totals {
  i32 score;
  i32 gradient[SS_MAX_AXES];
};

// A complex number whose real part is the lower half of a word, so that one multiplication and one
// addition serve both parts. A segment's sum wraps only for a pulsar that is far too bright to need
// the cascade.
typedef u32 Packed;  // NOLINT(modernize-use-using)

struct SegmentSum {
  i32 real;
  i32 imaginary;
};

// A candidate on its way through a stage's photons.
struct Walker {
  u32 cell;  // from the band's centre
  u32 f1_index;
  u32 offsets[SS_MAX_AXES];

  Packed sum;
  struct SegmentSum before;  // the last segment's sum, if this one is its neighbour
  // These are the same sums, with each photon's weight times its column.
  Packed tilts[SS_MAX_AXES];
  Packed tilts_before[SS_MAX_AXES];
  struct Totals totals;
};

SS_FN i32 times_wave(i32 table, struct Wave wave, Turns angle) {
  if (wave.multiple == 0) return table;
  return (i32)(((i64)table * fixed_sine(wave.multiple * angle + wave.lead, 30)) >> 30);
}

SS_FN i64 clipped_to(i64 value, i64 bound) {
  return value < -bound ? -bound : (value > bound ? bound : value);
}

// `tables` are the photon's own. Only the first `axes` columns are filled.
SS_FN struct DesignRow design_row(struct Photon photon, SS_GLOBAL const i32* tables, u32 weight,
                                  struct Template where, struct Grid grid,
                                  SS_GLOBAL const struct StageDesign* design, u32 axes) {
  const Ticks emitted =
      axes > SS_PLAIN_AXES ? emission_time(photon, where) : barycentric_time(photon, where);
  const Turns angle = orbit_angle(where, emitted);
  struct DesignRow row;
  row.phases = photon_phases(emitted, weight, grid, where.f2);
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    row.columns[a] = a < axes ? (Turns)tables[a] : 0;
    if (a >= SS_PLAIN_AXES && a < axes) {
      row.columns[a] = (Turns)times_wave(tables[a], design->waves[a], angle);
    }
  }
  return row;
}

struct Slopes {
  i32 along[SS_MAX_AXES];
};

SS_FN struct Slopes link_slopes(SS_GLOBAL const struct Link* link, struct Template where,
                                SS_GLOBAL const struct StageDesign* design, u32 axes) {
  const Turns angle = orbit_angle(where, link->time);
  const Turns angle_before = orbit_angle(where, link->time_before);
  const struct Wave none = {0, 0};
  struct Slopes slopes;
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    slopes.along[a] = 0;
    if (a >= axes) continue;
    struct Wave wave = none;
    if (a >= SS_PLAIN_AXES) wave = design->waves[a];
    const i32 change = times_wave(link->tables[a], wave, angle) -
                       times_wave(link->tables_before[a], wave, angle_before);
    slopes.along[a] = (i32)clipped_to((change + 128) >> 8, SS_LARGEST_SLOPE);
  }
  return slopes;
}

// Entry `number` of the table of phasors.
SS_FN Packed table_phasor(u32 number) {
  const Turns phase = number << (32 - SS_PHASOR_BITS);
  return (u32)fixed_cosine(phase, 4) + ((u32)fixed_sine(phase, 4) << 16);
}

// Each part starts at half a unit, so that the final shift rounds it to the nearest.
SS_FN Packed empty_sum(u32 shift) { return ((1U << shift) >> 1) * 0x10001U; }

SS_FN struct SegmentSum unpacked(Packed sum, u32 shift) {
  const struct SegmentSum parts = {(i32)(sum << 16) >> (16 + shift), (i32)sum >> (16 + shift)};
  return parts;
}

// Im(a* b).
SS_FN i32 cross_product(struct SegmentSum a, struct SegmentSum b) {
  return (i32)((u32)a.real * (u32)b.imaginary - (u32)a.imaginary * (u32)b.real);
}

// The score is the sum over segments of Re(Z* Y), where Y is the sum of a segment's Z and of its
// neighbours'. This is what a segment and its link add.
SS_FN i32 segment_score(struct SegmentSum own, struct SegmentSum before) {
  return own.real * (own.real + 2 * before.real) +
         own.imaginary * (own.imaginary + 2 * before.imaginary);
}

// A link adds this, times its slope, to the gradient.
SS_FN i32 link_twist(struct SegmentSum own, struct SegmentSum before) {
  return (cross_product(own, before) + 128) >> 8;
}

// The column of a wave is within 2^24.
SS_FN u32 tilt_weight(u32 weight, Turns column) {
  return (u32)(((i32)weight * ((i32)column >> 16) + 128) >> 8);
}

// A tilted axis's gradient is the sum over segments of Im(T* Y), where T is the tilted sum.
SS_FN i32 tilt_gradient(struct SegmentSum own, struct SegmentSum before, Packed tilt,
                        Packed tilt_before, u32 shift) {
  const struct SegmentSum both = {own.real + before.real, own.imaginary + before.imaginary};
  return (i32)((u32)cross_product(unpacked(tilt, shift), both) +
               (u32)cross_product(unpacked(tilt_before, shift), own));
}

// With a comb, a cell's frequency is not a whole number of steps. The rest goes on the first axis.
SS_FN struct Walker start_walker(struct CascadeCandidate candidate, struct Grid grid,
                                 u32 log2_cells, u32 frequency_shift, u32 shift) {
  const i32 cell = cell_offset(candidate.address.cell, log2_cells);
  struct Walker walker;
  walker.cell = (u32)cell;
  walker.f1_index = candidate.address.f1_index;
  walker.sum = empty_sum(shift);
  walker.before.real = walker.before.imaginary = walker.totals.score = 0;
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    walker.offsets[a] = (u32)candidate.offsets[a];
    walker.tilts[a] = walker.tilts_before[a] = empty_sum(shift);
    walker.totals.gradient[a] = 0;
  }
  walker.offsets[0] += (u32)((cell_frequency(grid, cell) - grid.step * cell) >> frequency_shift);
  return walker;
}

// Returns the number of the walker's phasor. It has offsets on only the first `moved` axes.
SS_FN u32 phasor_number(const struct Walker* walker, const struct DesignRow* row, u32 moved) {
  Turns phase =
      row->phases.phase + walker->cell * row->phases.lag + walker->f1_index * row->phases.f1_phase;
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    if (a < moved) phase += walker->offsets[a] * row->columns[a];
  }
  return phase >> (32 - SS_PHASOR_BITS);
}

// `tilting` is the number of axes if any is tilted, and otherwise 0.
SS_FN void add_photon(struct Walker* walker, const struct DesignRow* row, Packed phasor,
                      u32 tilting) {
  walker->sum += row->phases.weight * phasor;
  SS_UNROLLED for (u32 a = SS_PLAIN_AXES; a < SS_MAX_AXES; ++a) {
    if (a < tilting) walker->tilts[a] += tilt_weight(row->phases.weight, row->columns[a]) * phasor;
  }
}

SS_FN void close_segment(struct Walker* walker, const struct Slopes* slopes, u32 next, u32 shift,
                         u32 axes, u32 tilting, u32 tilted) {
  const struct SegmentSum own = unpacked(walker->sum, shift);
  const i32 twist = link_twist(own, walker->before);
  const bool joins = next == SS_NEIGHBOUR_NEXT;
  walker->totals.score += segment_score(own, walker->before);
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    if (a < axes) walker->totals.gradient[a] += twist * slopes->along[a];
    if (a >= SS_PLAIN_AXES && a < tilting) {
      const i32 more =
          tilt_gradient(own, walker->before, walker->tilts[a], walker->tilts_before[a], shift);
      walker->totals.gradient[a] += (tilted >> a & 1U) != 0 ? more : 0;
      walker->tilts_before[a] = joins ? walker->tilts[a] : empty_sum(shift);
      walker->tilts[a] = empty_sum(shift);
    }
  }
  walker->before.real = joins ? own.real : 0;
  walker->before.imaginary = joins ? own.imaginary : 0;
  walker->sum = empty_sum(shift);
}

// Returns the square root, rounded down, of a value under 2^56.
SS_FN i64 integer_root(i64 value) {
  i64 root = 0;
  for (i64 bit = 134217728; bit > 0; bit >>= 1) {
    if ((root + bit) * (root + bit) <= value) root += bit;
  }
  return root;
}

SS_FN i64 whitened_slope(const struct Totals* totals, SS_GLOBAL const struct Stage* stage,
                         u32 direction, u32 axes) {
  i64 sum = 0;
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    if (a < axes) sum += (i64)stage->whiten[direction][a] * totals->gradient[a];
  }
  return clipped_to(sum >> 24, 1 << 25);
}

// A peak that is missed by some way has a low S and a steep slope y. Its height is then about the
// root of S² + y²/2, and the candidate moves by y over that. Noise has slopes too, so they count
// for less in the score.
SS_FN struct CascadeCandidate make_move(struct CascadeCandidate candidate,
                                        const struct Totals* totals,
                                        SS_GLOBAL const struct Stage* stage, u32 axes) {
  const i64 s =
      clipped_to((((i64)totals->score - stage->noise_mean) * stage->levels) >> 32, 1 << 26);
  const i64 squared_s = s > 0 ? s * s : 0;
  // Unrolled, these loops would have a GPU load whole matrices into more registers than it has.
  i64 squared_slope = 0;
  SS_ROLLED for (u32 b = 0; b < axes; ++b) {
    const i64 along = whitened_slope(totals, stage, b, axes);
    squared_slope += along * along;
  }
  candidate.score = (Level)integer_root(squared_s + (squared_slope >> 4) * 7);
  const i64 height = integer_root(squared_s + (squared_slope >> 4) * 10 +
                                  (i64)SS_LEVELS_PER_SIGMA * SS_LEVELS_PER_SIGMA);
  const i64 per_slope = ((i64)1 << 44) / height;
  i64 sums[SS_MAX_AXES];
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) sums[a] = 1 << 19;
  SS_ROLLED for (u32 b = 0; b < axes; ++b) {
    const i64 along = (whitened_slope(totals, stage, b, axes) * per_slope) >> 32;
    SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
      if (a < axes) sums[a] += stage->moves[a][b] * along;
    }
  }
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) candidate.offsets[a] += (i32)(sums[a] >> 20);
  return candidate;
}

SS_FN struct CascadeCandidate new_candidate(struct CellAddress address) {
  const struct CascadeCandidate candidate = {address, 0, {0}};
  return candidate;
}

SS_NAMESPACE_END
