// Pass 1 for narrow bands, which have far more pairs than bins. Sorting them would cost more than
// all the rest, so groups add them up as they come, and one reading of a pair serves several
// spin-downs. DirectCut defines the terms. Pass 2 is fused_rows, on an intermediate array of one
// row.
//
// A pair beyond bin N/2 is negated. Bins 0 and N/2 need no imaginary part, so they share a point.
#pragma once

#include "kernels/gpu/device/group_fft.cl"
#include "kernels/gpu/device/pairs.cl"

SS_NAMESPACE_BEGIN

// A group owns one bundle, part and span, numbered in that order, and its threads take the part's
// pairs in turn. It stores the real parts of its points, by spin-down and then bin, and then the
// imaginary parts.
SS_KERNEL direct_sums(SS_GLOBAL const struct ScreenSettings* job,
                      SS_GLOBAL const struct PairIndex* indices,
                      SS_GLOBAL const struct PairTerms* terms,
                      SS_GLOBAL const struct PhotonPhases* phases, struct DirectCut cut,
                      u32 f1_count, u32 first_bundle, SS_GLOBAL i32* all_sums) {
  SS_SHARED i32 sums[2 * SS_GROUP_POINTS];
  const u32 points = 1U << (job->log2_cells - 1);
  const u32 spans = points >> cut.log2_span;
  const u32 span = SS_GROUP_ID % spans;
  const u32 part = SS_GROUP_ID / spans % cut.parts;
  const u32 bundle = first_bundle + SS_GROUP_ID / spans / cut.parts;
  const u32 bundles = (f1_count + cut.bundle_steps - 1) / cut.bundle_steps;
  const u32 first_f1 = bundle % bundles * cut.bundle_steps;
  const u32 used = min(cut.bundle_steps, f1_count - first_f1) << cut.log2_span;
  for (u32 i = SS_THREAD; i < used; i += SS_GROUP) sums[i] = sums[i + SS_GROUP_POINTS] = 0;
  SS_BARRIER();

  const float units_per_weight = job->sigma_per_weight / fmax(cut.sigma_per_unit, 1e-30f);
  const u32 end = min((part + 1) * cut.part_pairs, job->pairs);
  struct PairPlace place = {bundle / bundles, part * cut.part_pairs + SS_THREAD};
  for (; place.pair < end; place.pair += SS_GROUP) {
    const struct Pair pair = load_pair(job, indices, terms, phases, place);
    const u32 sign = pair.bin > points ? ~0U : 1U;
    const u32 point = (sign * pair.bin) & (points - 1);
    if (point >> cut.log2_span != span) continue;
    const float2 step = unit_phasor(sign * pair.f1_phase);
    float2 term = unit_phasor(sign * (pair.phase + (job->first_f1 + first_f1) * pair.f1_phase)) *
                  ((float)pair.weight * units_per_weight);
    const u32 real_part = pair.bin == points ? SS_GROUP_POINTS : 0;
    for (u32 i = point - (span << cut.log2_span); i < used; i += 1U << cut.log2_span) {
      SS_ATOMIC_ADD(&sums[i + real_part], SS_ROUND(term.x));
      if (point != 0) SS_ATOMIC_ADD(&sums[i + SS_GROUP_POINTS], SS_ROUND(term.y));
      term = times(term, step);
    }
  }
  SS_BARRIER();

  all_sums += SS_GROUP_ID * 2 * SS_GROUP_POINTS;
  for (u32 i = SS_THREAD; i < used; i += SS_GROUP) {
    all_sums[i] = sums[i];
    all_sums[i + SS_GROUP_POINTS] = sums[i + SS_GROUP_POINTS];
  }
}

// Adds up one point of a trial over all parts. `sums` starts at the trial's first point.
SS_DEVICE float2 whole_sum(SS_GLOBAL const i32* sums, struct DirectCut cut, u32 spans, u32 point) {
  sums += (point >> cut.log2_span) * 2 * SS_GROUP_POINTS + (point & ((1U << cut.log2_span) - 1));
  i64 re = 0;
  i64 im = 0;
#pragma unroll 4
  for (u32 part = 0; part < cut.parts; ++part) {
    re += sums[part * spans * 2 * SS_GROUP_POINTS];
    im += sums[(part * spans * 2 + 1) * SS_GROUP_POINTS];
  }
  return SS_FLOAT2((float)re, (float)im) * cut.sigma_per_unit;
}

// A thread owns a column of a slice. It joins bins k and N/2 - k into the input of z (see Entry),
// and transforms across the spans.
SS_KERNEL direct_points(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const i32* sums,
                        struct DirectCut cut, u32 f1_count, u32 first_bundle, u32 first_trial,
                        SS_GLOBAL float2* middle) {
  const u32 points = 1U << (job->log2_cells - 1);
  const u32 spans = points >> cut.log2_span;
  const u32 trial = first_trial + SS_ITEM / points;
  const u32 slice = SS_ITEM % points >> cut.log2_span;
  const u32 f1 = trial % f1_count;
  const u32 bundles = (f1_count + cut.bundle_steps - 1) / cut.bundle_steps;
  const u32 bundle = trial / f1_count * bundles + f1 / cut.bundle_steps - first_bundle;
  sums +=
      bundle * cut.parts * spans * 2 * SS_GROUP_POINTS + (f1 % cut.bundle_steps << cut.log2_span);

  float2 total = SS_FLOAT2(0.0f, 0.0f);
  for (u32 k = SS_ITEM & ((1U << cut.log2_span) - 1); k < points; k += 1U << cut.log2_span) {
    const float2 own = whole_sum(sums, cut, spans, k);
    const float2 other = whole_sum(sums, cut, spans, (points - k) % points);
    const float2 low = k == 0 ? SS_FLOAT2(own.x, 0.0f) : own * 0.5f;
    const float2 high = k == 0 ? SS_FLOAT2(own.y, 0.0f) : SS_FLOAT2(other.x, -other.y) * 0.5f;
    const Turns per_cell = k << (32 - job->log2_cells);
    const float2 input = low + high + times_i(times(low - high, unit_phasor(per_cell)));
    total = total + times(input, unit_phasor(2 * slice * per_cell));
  }
  middle[SS_ITEM] = total;
}

SS_NAMESPACE_END
