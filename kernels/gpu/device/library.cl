// The kernels on either side of a library's complex-to-real transform. A launch covers a run of the
// sub-batch's trials, which are numbered by template, then spin-down, and stored in that order.
#pragma once

#include "kernels/gpu/device/pairs.cl"
#include "kernels/gpu/device/sieve.cl"

SS_NAMESPACE_BEGIN

// A thread owns a pair of a template, and folds it into bins 0 to N/2. The entries are not sorted,
// and here an Entry's step is that bin.
SS_KERNEL list_pairs(SS_GLOBAL const struct ScreenSettings* job,
                     SS_GLOBAL const struct PairIndex* indices,
                     SS_GLOBAL const struct PairTerms* terms,
                     SS_GLOBAL const struct PhotonPhases* phases, u32 first, u32 end,
                     SS_GLOBAL struct Entry* entries) {
  const struct PairPlace place = pair_place(first, end);
  if (place.pair >= end) return;
  const struct Pair pair = load_pair(job, indices, terms, phases, place);
  const u32 cells = 1U << job->log2_cells;
  const u32 sign = pair.bin > cells / 2 ? ~0U : 1U;
  struct Entry entry;
  entry.step = (sign * pair.bin) & (cells - 1);
  entry.phase = sign * pair.phase;
  entry.f1_phase = sign * pair.f1_phase;
  entry.amplitude = (float)pair.weight * job->sigma_per_weight;
  entries[place.which * job->pairs + place.pair] = entry;
}

// A thread owns a pair of a trial. Each trial has N/2 + 1 complex bins, which must be zero.
SS_KERNEL scatter_pairs(SS_GLOBAL const struct ScreenSettings* job,
                        SS_GLOBAL const struct Entry* entries, u32 f1_count, u32 first_trial,
                        SS_GLOBAL float* bins) {
  const struct PairPlace place = pair_place(0, job->pairs);
  if (place.pair >= job->pairs) return;
  const u32 trial = first_trial + place.which;
  const struct Entry entry = entries[trial / f1_count * job->pairs + place.pair];
  const float2 term =
      unit_phasor(entry.phase + (job->first_f1 + trial % f1_count) * entry.f1_phase) *
      entry.amplitude;
  const u32 last_bin = 1U << (job->log2_cells - 1);
  SS_GLOBAL float* bin = bins + 2 * (place.which * (last_bin + 1) + entry.step);
  if (entry.step == 0 || entry.step == last_bin) {
    add_float(bin, term.x);
  } else {  // the transform counts these twice
    add_float(bin, term.x / 2);
    add_float(bin + 1, term.y / 2);
  }
}

// A thread owns four cells.
SS_KERNEL scan_cells(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const float4* cells,
                     u32 f1_count, u32 first_trial, SS_GLOBAL struct Tally* tally) {
  const float4 four = cells[SS_ITEM];
  const u32 first_cell = (4 * SS_ITEM) & ((1U << job->log2_cells) - 1);
  const float gate = job->gates[section_of(job, first_cell)] - job->margin;
  if (fmax(fmax(fabs(four.x), fabs(four.y)), fmax(fabs(four.z), fabs(four.w))) < gate) return;
  const u32 trial = first_trial + (SS_ITEM >> (job->log2_cells - 2));
  for (u32 i = 0; i < 4; ++i) {
    const float s = i < 2 ? (i == 0 ? four.x : four.y) : (i == 2 ? four.z : four.w);
    if (fabs(s) >= gate) {
      sieve(job, tally, trial / f1_count, trial % f1_count, first_cell + i, s, job->margin);
    }
  }
}

SS_NAMESPACE_END
