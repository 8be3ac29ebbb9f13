// The integer sums that reach results: canonical scores, and the follow-up's statistics.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

// The sum of every thread's value, for thread 0. `scratch` has a word a thread.
SS_DEVICE i64 group_sum(i64 value, SS_LOCAL i64* scratch) {
  scratch[SS_THREAD] = value;
  for (u32 reach = SS_GROUP / 2; reach > 0; reach /= 2) {
    SS_BARRIER();
    if (SS_THREAD < reach) scratch[SS_THREAD] += scratch[SS_THREAD + reach];
  }
  SS_BARRIER();
  return scratch[SS_THREAD];
}

// A thread owns a photon of a cell. Each cell has its own entry in `templates`.
SS_KERNEL phase_cells(SS_GLOBAL const struct Photon* photons, u32 photon_count,
                      SS_GLOBAL const struct Template* templates, struct Grid grid, u32 log2_cells,
                      SS_GLOBAL const struct CellAddress* cells, u32 first_cell, u32 cell_count,
                      SS_GLOBAL struct CellPhases* phases) {
  if (SS_ITEM / photon_count >= cell_count) return;
  const u32 cell = first_cell + SS_ITEM / photon_count;
  const struct CellAddress address = cells[cell];
  const struct Photon photon = photons[SS_ITEM % photon_count];
  const Ticks emitted = emission_time(photon, templates[cell]);
  phases[SS_ITEM] = cell_phases(emitted, photon.weight, grid, address.f1_index,
                                cell_offset(address.cell, log2_cells));
}

// A group owns one of the `parts` into which a cell's pairs are dealt. The host adds the parts.
SS_KERNEL score_cells(SS_GLOBAL const struct PairIndex* indices,
                      SS_GLOBAL const struct PairTerms* terms, u32 tapered, u32 pairs,
                      SS_GLOBAL const struct CellPhases* phases, u32 photon_count, u32 log2_cells,
                      SS_GLOBAL const struct CellAddress* cells, u32 first_cell, u32 parts,
                      SS_GLOBAL struct Score* scores) {
  SS_SHARED i64 scratch[SS_GROUP];
  const u32 cell = SS_GROUP_ID / parts;
  const i32 offset = cell_offset(cells[first_cell + cell].cell, log2_cells);
  phases += cell * photon_count;
  struct Score sum = {0, 0};
#pragma unroll 2
  for (u32 p = SS_GROUP_ID % parts * SS_GROUP + SS_THREAD; p < pairs; p += parts * SS_GROUP) {
    const struct PairIndex index = indices[p];
    const struct CellPhases earlier = phases[index.earlier];
    const struct CellPhases later = phases[index.later];
    const struct Score term = pair_score(
        earlier, later, tapered != 0 ? terms[p] : untapered(earlier.weight, later.weight), offset,
        log2_cells);
    sum.binned += term.binned;
    sum.unbinned += term.unbinned;
  }
  sum.binned = group_sum(sum.binned, scratch);
  sum.unbinned = group_sum(sum.unbinned, scratch);
  if (SS_THREAD == 0) scores[first_cell * parts + SS_GROUP_ID] = sum;
}

SS_DEVICE struct Phasor photon_phasor(u32 weight, Turns phase) {
  return weighted_phasor(weight, circle_phasor(circle_place(phase)));
}

SS_DEVICE void add_phasor(SS_LOCAL struct Phasor* sum, struct Phasor term) {
  SS_ATOMIC_ADD(&sum->real, term.real);
  SS_ATOMIC_ADD(&sum->imaginary, term.imaginary);
}

// A group owns a point, and takes the blocks of segments in turn.
SS_KERNEL follow_semicoherent(SS_GLOBAL const struct Photon* photons,
                              SS_GLOBAL const u32* block_starts, u32 blocks, u32 log2_ticks,
                              SS_GLOBAL const struct FollowPoint* points, u32 first_point,
                              SS_GLOBAL i64* scores) {
  SS_SHARED struct Phasor sums[2 + SS_BLOCK_SEGMENTS];  // two zeros stand before the first segment
  SS_SHARED i64 scratch[SS_GROUP];
  const struct FollowPoint point = points[first_point + SS_GROUP_ID];
  const struct Phasor zero = {0, 0};
  const Ticks first_arrival = photons[0].arrival;
  i64 score = 0;
  for (u32 block = 0; block < blocks; ++block) {
    const u32 end = block_starts[block + 1];
    const u32 segments =
        1 + follow_segment(photons[end - 1].arrival, first_arrival, log2_ticks) % SS_BLOCK_SEGMENTS;
    for (u32 s = SS_THREAD; s < 2 + segments; s += SS_GROUP) sums[s] = zero;
    SS_BARRIER();
    for (u32 j = block_starts[block] + SS_THREAD; j < end; j += SS_GROUP) {
      const struct Photon photon = photons[j];
      const u32 s = follow_segment(photon.arrival, first_arrival, log2_ticks) % SS_BLOCK_SEGMENTS;
      add_phasor(&sums[2 + s], photon_phasor(photon.weight, follow_phase(photon, point)));
    }
    SS_BARRIER();
    for (u32 s = SS_THREAD; s < segments; s += SS_GROUP) {
      score += segment_power(sums[s + 2], sums[s + 1], sums[s]);
    }
    SS_BARRIER();
  }
  score = group_sum(score, scratch);
  if (SS_THREAD == 0) scores[first_point + SS_GROUP_ID] = score;
}

// A group owns a point, and a thread a share of the photons at every harmonic.
SS_KERNEL follow_coherent(SS_GLOBAL const struct Photon* photons, u32 photon_count, u32 harmonics,
                          i64 penalty, SS_GLOBAL const struct FollowPoint* points, u32 first_point,
                          SS_GLOBAL i64* scores) {
  SS_SHARED struct Phasor sums[SS_MAX_HARMONICS];
  const struct FollowPoint point = points[first_point + SS_GROUP_ID];
  const struct Phasor zero = {0, 0};
  for (u32 n = SS_THREAD; n < SS_MAX_HARMONICS; n += SS_GROUP) sums[n] = zero;
  struct Phasor own[SS_MAX_HARMONICS];
#pragma unroll
  for (u32 n = 0; n < SS_MAX_HARMONICS; ++n) own[n] = zero;
  for (u32 j = SS_THREAD; j < photon_count; j += SS_GROUP) {
    const struct Photon photon = photons[j];
    const Turns phase = follow_phase(photon, point);
#pragma unroll
    for (u32 n = 0; n < SS_MAX_HARMONICS; ++n) {
      if (n >= harmonics) continue;
      const struct Phasor term = photon_phasor(photon.weight, (n + 1) * phase);
      own[n].real += term.real;
      own[n].imaginary += term.imaginary;
    }
  }
  SS_BARRIER();
#pragma unroll
  for (u32 n = 0; n < SS_MAX_HARMONICS; ++n) {
    if (n < harmonics) add_phasor(&sums[n], own[n]);
  }
  SS_BARRIER();
  if (SS_THREAD != 0) return;
  i64 running = harmonic_power(sums[0]);
  i64 best = running;
  for (u32 n = 1; n < harmonics; ++n) {
    running += harmonic_power(sums[n]) - penalty;
    if (running > best) best = running;
  }
  scores[first_point + SS_GROUP_ID] = best;
}

SS_NAMESPACE_END
