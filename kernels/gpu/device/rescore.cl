// Rescoring: the canonical scores of chosen cells, in integers. The phases lie cell by cell, and
// within a cell photon by photon.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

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
  phases[SS_ITEM] = cell_phases(emitted, photon.weight, grid, templates[cell].f2, address.f1_index,
                                cell_offset(address.cell, log2_cells));
}

// A group owns one of the `parts` into which a cell's pairs are dealt. The host adds the parts.
SS_KERNEL score_cells(SS_GLOBAL const struct PairIndex* indices,
                      SS_GLOBAL const struct PairTerms* terms, u32 tapered, u32 taps, u32 pairs,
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
    const struct PairTerms whole =
        tapered != 0 ? terms[p] : untapered(earlier.weight, later.weight);
    const struct Score term =
        pair_score(earlier, later, tap_terms(whole, earlier.lag, later.lag, log2_cells, taps, p),
                   offset, log2_cells);
    sum.binned += term.binned;
    sum.unbinned += term.unbinned;
  }
  sum.binned = group_sum(sum.binned, scratch);
  sum.unbinned = group_sum(sum.unbinned, scratch);
  if (SS_THREAD == 0) scores[first_cell * parts + SS_GROUP_ID] = sum;
}

SS_NAMESPACE_END
