// The canonical score of a cell, a pair of photons at a time. docs/explanation/numerics.md derives
// it.
//
// A trial's transform has N = 2^log2_cells cells. Cell k is at frequency centre + (k - N/2) step,
// and a lag bin is 1 / (N step) long. With an orbit comb, cell_frequency() says where it is.
#pragma once

#include "kernels/common/emission.h"

SS_NAMESPACE_BEGIN

#define SS_COSINE_BITS 15

// The frequencies and spin-downs of a band.
struct Grid {
  Frequency centre;
  Frequency step;
  SpinDown f1_first;
  SpinDown f1_step;
  Frequency spacing;  // of the comb; 0 without one
  u64 gap;            // the Turns of lag that the comb takes out for each orbit
};

// These terms belong to a pair itself, and do not follow from its photons' phases.
struct PairTerms {
  u32 weight;
  Turns gaps;  // taken out of its lag
};

struct PairIndex {
  u32 earlier;
  u32 later;
};

// A photon as one template and one band see it. A pair's terms are differences of these.
struct PhotonPhases {
  Turns lag;       // the phase at the frequency step, which is time in transform lengths
  Turns phase;     // at the band's centre and first spin-down
  Turns f1_phase;  // what each step of spin-down adds
  u32 weight;
};

SS_FN struct PhotonPhases photon_phases(Ticks emitted, u32 weight, struct Grid grid, i64 f2) {
  struct PhotonPhases result;
  result.lag = frequency_phase(grid.step, emitted);
  result.phase = frequency_phase(grid.centre, emitted) + spin_down_phase(grid.f1_first, emitted);
  if (f2 != 0) result.phase += braking_phase(f2, emitted);
  result.f1_phase = spin_down_phase(grid.f1_step, emitted);
  result.weight = weight;
  return result;
}

// A pair's weight is under 2^20, so that 2^27 pairs sum within 63 bits.
SS_FN u32 pair_weight(u32 earlier, u32 later) { return (earlier * later + 2048U) >> 12; }

SS_FN struct PairTerms untapered(u32 earlier_weight, u32 later_weight) {
  const struct PairTerms terms = {pair_weight(earlier_weight, later_weight), 0};
  return terms;
}

// The nearest lag bin, modulo N.
SS_FN u32 lag_bin(Turns earlier, Turns later, u32 log2_cells) {
  return (later - earlier + (SS_HALF_TURN >> log2_cells)) >> (32U - log2_cells);
}

// A pair with two taps is listed twice, and shares its weight between the bins on either side of
// its lag. This gives the terms of listed pair `number`, whose nearest bin is then its own.
SS_FN struct PairTerms tap_terms(struct PairTerms terms, Turns earlier, Turns later, u32 log2_cells,
                                 u32 taps, u32 number) {
  if (taps == 1) return terms;
  const u32 past_bin = ((later - earlier - terms.gaps) << log2_cells) >> 20;
  const u32 upper = (terms.weight * past_bin + 2048U) >> 12;
  const Turns half_bin = SS_HALF_TURN >> log2_cells;
  terms.weight = number % 2 == 0 ? terms.weight - upper : upper;
  terms.gaps += number % 2 == 0 ? half_bin : 0U - half_bin;
  return terms;
}

// A pair's share of the binned score. In cell k at spin-down step i it is
//   weight cos(phase + i f1_phase + k bin / N),   with phases in turns.
struct Pair {
  u32 bin;
  Turns phase;
  Turns f1_phase;
  u32 weight;
};

SS_FN struct Pair make_pair(struct PhotonPhases earlier, struct PhotonPhases later,
                            struct PairTerms terms, u32 log2_cells) {
  struct Pair pair;
  pair.bin = lag_bin(earlier.lag, later.lag - terms.gaps, log2_cells);
  pair.phase = later.phase - earlier.phase + (pair.bin << 31);  // from the centre to cell 0
  pair.f1_phase = later.f1_phase - earlier.f1_phase;
  pair.weight = terms.weight;
  return pair;
}

// A photon as one cell sees it.
struct CellPhases {
  Turns lag;
  Turns at_centre;  // the phase at the band's centre and the cell's spin-down
  Turns at_cell;    // the phase at the cell's own frequency and spin-down
  u32 weight;
};

// The cell's distance from the band's centre, in steps.
SS_FN i32 cell_offset(u32 cell, u32 log2_cells) { return (i32)cell - (1 << (log2_cells - 1U)); }

#define SS_UNIT_GAIN 16384

// Two taps weaken the noise x transforms from the centre by the root of (2 + cos 2 pi x) / 3. A
// cell's binned sum is multiplied by this gain, a cubic in x² that undoes that within 0.5%.
SS_FN i32 cell_gain(u32 cell, u32 log2_cells, u32 taps) {
  if (taps == 1) return SS_UNIT_GAIN;
  const i32 x = (i32)((cell << (32U - log2_cells)) >> 17) - SS_UNIT_GAIN;
  const i32 y = (x * x) >> 14;
  return SS_UNIT_GAIN + ((y * (12780 + ((y * (10650 - ((y * 11305) >> 14))) >> 14))) >> 14);
}

// Returns a cell's frequency, counted from the band's centre. The comb's gaps turn a pair by offset
// * gap for each orbit. A shift by that many orbital frequencies would do the same, so the
// frequency is known only up to a whole orbital sideband.
SS_FN Frequency cell_frequency(struct Grid grid, i32 offset) {
  return grid.step * offset - (((i64)(i32)((u32)offset * (u32)grid.gap) * grid.spacing) >> 32);
}

SS_FN struct CellPhases cell_phases(Ticks emitted, u32 weight, struct Grid grid, i64 f2,
                                    u32 f1_index, i32 offset) {
  const struct PhotonPhases base = photon_phases(emitted, weight, grid, f2);
  struct CellPhases result;
  result.lag = base.lag;
  result.at_centre = base.phase + f1_index * base.f1_phase;
  result.at_cell = result.at_centre + frequency_phase(cell_frequency(grid, offset), emitted);
  result.weight = weight;
  return result;
}

// Sums over all pairs of weight times cosine. The binned one decides which cells are listed; the
// unbinned one ranks them.
struct Score {
  i64 binned;
  i64 unbinned;
};

SS_FN i64 weighted_cosine(u32 weight, Turns phase) {
  return (i64)(i32)weight * fixed_cosine(phase, SS_COSINE_BITS);
}

SS_FN struct Score pair_score(struct CellPhases earlier, struct CellPhases later,
                              struct PairTerms terms, i32 offset, u32 log2_cells) {
  const u32 weight = terms.weight;
  const Turns per_step = lag_bin(earlier.lag, later.lag - terms.gaps, log2_cells)
                         << (32U - log2_cells);
  struct Score score;
  score.binned =
      weighted_cosine(weight, later.at_centre - earlier.at_centre + (u32)offset * per_step);
  score.unbinned = weighted_cosine(weight, later.at_cell - earlier.at_cell);
  return score;
}

SS_NAMESPACE_END
