// Builds a sub-batch's pairs. For the fused transform it sorts their entries by column, which is
// the bin modulo the number of columns, with a counting sort: count, place, fill. Each array holds
// the sub-batch's templates one after another.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

// A thread owns a pair, and finds its two photons by bisection.
SS_KERNEL index_pairs(SS_GLOBAL const u32* first_pair, u32 photons, u32 first, u32 end,
                      SS_GLOBAL struct PairIndex* indices) {
  const u32 pair = first + SS_ITEM;
  if (pair >= end) return;
  u32 low = 0;
  u32 high = photons;
  while (high - low > 1) {
    const u32 middle = (low + high) / 2;
    if (first_pair[middle] <= pair) {
      low = middle;
    } else {
      high = middle;
    }
  }
  indices[pair].earlier = low;
  indices[pair].later = low + 1 + pair - first_pair[low];
}

// A thread owns a photon of a template. The kernel also clears `count_words` of the counts, since a
// CUDA graph of nothing but kernels is cheaper to launch.
SS_KERNEL phase_photons(SS_GLOBAL const struct ScreenSettings* job,
                        SS_GLOBAL const struct Photon* photons,
                        SS_GLOBAL const struct Template* templates, u32 sub_batch_templates,
                        SS_GLOBAL struct PhotonPhases* phases, SS_GLOBAL u32* counts,
                        u32 count_words) {
  if (SS_ITEM < count_words) counts[SS_ITEM] = 0;
  const u32 which = SS_ITEM / job->photons;
  if (which >= sub_batch_templates) return;
  const struct Photon photon = photons[SS_ITEM % job->photons];
  const struct Template where = templates[job->first_template + which];
  phases[SS_ITEM] = photon_phases(emission_time(photon, where), photon.weight, job->grid, where.f2);
}

// A launch covers the pairs from `first` up to `end` of each template.
struct PairPlace {
  u32 which;
  u32 pair;
};

SS_DEVICE struct PairPlace pair_place(u32 first, u32 end) {
  const u32 groups = (end - first + SS_GROUP - 1) / SS_GROUP;
  struct PairPlace place;
  place.which = SS_GROUP_ID / groups;
  place.pair = first + SS_GROUP_ID % groups * SS_GROUP + SS_THREAD;
  return place;
}

SS_DEVICE struct Pair load_pair(SS_GLOBAL const struct ScreenSettings* job,
                                SS_GLOBAL const struct PairIndex* indices,
                                SS_GLOBAL const struct PairTerms* terms,
                                SS_GLOBAL const struct PhotonPhases* phases,
                                struct PairPlace place) {
  const struct PairIndex index = indices[place.pair];
  SS_GLOBAL const struct PhotonPhases* own = phases + place.which * job->photons;
  const struct PhotonPhases earlier = own[index.earlier];
  const struct PhotonPhases later = own[index.later];
  const struct PairTerms whole =
      job->tapered != 0 ? terms[place.pair] : untapered(earlier.weight, later.weight);
  return make_pair(earlier, later,
                   tap_terms(whole, earlier.lag, later.lag, job->log2_cells, job->taps, place.pair),
                   job->log2_cells);
}

// A pair's entries fall in columns c and -c, so those two share a count, kept under the lesser.
SS_DEVICE u32 lesser_column(u32 bin, u32 columns) {
  return min(bin & (columns - 1), (0U - bin) & (columns - 1));
}

SS_DEVICE u32 entries_per_pair(u32 column, u32 columns) {
  return (column & (columns / 2 - 1)) == 0 ? 2 : 1;
}

// A thread owns a pair of a template, and notes its rank in its column. `counts` must be zero.
SS_KERNEL count_columns(SS_GLOBAL const struct ScreenSettings* job,
                        SS_GLOBAL const struct PairIndex* indices,
                        SS_GLOBAL const struct PairTerms* terms,
                        SS_GLOBAL const struct PhotonPhases* phases, u32 first, u32 end,
                        u32 columns, SS_GLOBAL u32* counts, SS_GLOBAL u32* ranks) {
  const struct PairPlace place = pair_place(first, end);
  if (place.pair >= end) return;
  const u32 column = lesser_column(load_pair(job, indices, terms, phases, place).bin, columns);
  ranks[place.which * job->pairs + place.pair] =
      SS_ATOMIC_ADD(&counts[place.which * columns + column], entries_per_pair(column, columns));
}

// A group owns a template, and a thread a run of its columns. A template's `starts` have one more
// word than there are columns.
SS_KERNEL place_columns(SS_GLOBAL const struct ScreenSettings* job,
                        SS_GLOBAL const u32* __restrict counts, u32 columns,
                        SS_GLOBAL u32* __restrict starts, SS_GLOBAL i32* l1_norms) {
  SS_SHARED u32 totals[SS_GROUP];
  counts += SS_GROUP_ID * columns;
  starts += SS_GROUP_ID * (columns + 1);
  const u32 share = columns / SS_GROUP;
  const u32 first = SS_THREAD * share;
  u32 total = 0;
#pragma unroll 16
  for (u32 c = first; c < first + share; ++c) total += counts[lesser_column(c, columns)];
  totals[SS_THREAD] = total;
  SS_BARRIER();

  u32 start = SS_GROUP_ID * 2 * job->pairs;
#pragma unroll 8
  for (u32 t = 0; t < SS_THREAD; ++t) start += totals[t];
#pragma unroll 16
  for (u32 c = first; c < first + share; ++c) {
    starts[c] = start;
    start += counts[lesser_column(c, columns)];
  }
  if (SS_THREAD == SS_GROUP - 1) {
    starts[columns] = start;
    l1_norms[SS_GROUP_ID] = 0;
  }
}

// With x = bin/2N + 1/8 turn, cells 2m and 2m + 1 take the pair's phasor times cos(x) exp(ix).
SS_DEVICE struct Entry make_entry(u32 bin, Turns phase, Turns f1_phase, float amplitude,
                                  u32 log2_cells) {
  const Turns per_cell = bin << (32 - log2_cells);
  const Turns x = (Turns)((i32)(per_cell + SS_QUARTER_TURN) >> 1);
  struct Entry entry;
  entry.step = per_cell << 1;
  entry.phase = phase + x;
  entry.f1_phase = f1_phase;
  entry.amplitude = amplitude * fabs(unit_phasor(x).x);
  return entry;
}

// A thread owns a pair of a template, and writes its two entries.
SS_KERNEL sort_entries(SS_GLOBAL const struct ScreenSettings* job,
                       SS_GLOBAL const struct PairIndex* indices,
                       SS_GLOBAL const struct PairTerms* terms,
                       SS_GLOBAL const struct PhotonPhases* phases, u32 first, u32 end, u32 columns,
                       SS_GLOBAL const u32* starts, SS_GLOBAL const u32* ranks,
                       SS_GLOBAL struct Entry* entries) {
  const struct PairPlace place = pair_place(first, end);
  if (place.pair >= end) return;
  const struct Pair pair = load_pair(job, indices, terms, phases, place);
  const u32 rank = ranks[place.which * job->pairs + place.pair];
  const float amplitude = (float)pair.weight * job->sigma_per_weight;
  const u32 column = pair.bin & (columns - 1);
  const u32 mirror = (0U - pair.bin) & (columns - 1);
  starts += place.which * (columns + 1);
  entries[starts[column] + rank] =
      make_entry(pair.bin, pair.phase, pair.f1_phase, amplitude, job->log2_cells);
  entries[starts[mirror] + rank + entries_per_pair(column, columns) - 1] =
      make_entry(0U - pair.bin, 0U - pair.phase, 0U - pair.f1_phase, amplitude, job->log2_cells);
}

// A team of SS_COLUMN_TEAM threads owns a column, and adds up its amplitudes: the column's L1 norm.
// A template's norm is the largest of those, which no value between the two passes can exceed.
// Positive floats order as their bits do. A column of over `most_entries` gets a norm so high that
// the screen is repeated in fp32.
SS_KERNEL weigh_columns(SS_GLOBAL const u32* starts, SS_GLOBAL const struct Entry* entries,
                        u32 columns, u32 most_entries, SS_GLOBAL i32* l1_norms) {
  SS_SHARED float sums[SS_GROUP];
  const u32 which = SS_ITEM / SS_COLUMN_TEAM / columns;
  starts += SS_ITEM / SS_COLUMN_TEAM + which;
  float sum = 0;
  for (u32 e = starts[0] + SS_THREAD % SS_COLUMN_TEAM; e < starts[1]; e += SS_COLUMN_TEAM) {
    sum += entries[e].amplitude;
  }
  sums[SS_THREAD] = sum;
  SS_BARRIER();
  if (SS_THREAD % SS_COLUMN_TEAM != 0) return;
  for (u32 t = 1; t < SS_COLUMN_TEAM; ++t) sum += sums[SS_THREAD + t];
  const i32 bits = SS_FLOAT_BITS(fmax(sum, starts[1] - starts[0] > most_entries ? 1e4f : 1e-6f));
  if (bits > peek(&l1_norms[which])) SS_ATOMIC_MAX(&l1_norms[which], bits);
}

SS_NAMESPACE_END
