// The fused transform in fp32, for any GPU. An intermediate array holds one slice, as half2 or
// float2. two_pass.cl gives its layout.
#pragma once

#include "kernels/gpu/device/sieve.cl"
#include "kernels/gpu/device/two_pass.cl"

SS_NAMESPACE_BEGIN

// Pass 1. A group owns a strip of adjacent columns. Its threads add the strip's entries up in local
// memory, as integers since those have atomics everywhere, and then transform along the columns
// with 16 points each. The template's L1 norm is scaled to 2^30 in the sums. Between the passes it
// is small enough that a sum over 4,096 columns cannot overflow a half.
SS_KERNEL fused_columns(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const u32* starts,
                        SS_GLOBAL const struct Entry* entries, SS_GLOBAL const i32* l1_norms,
                        u32 log2_rows, u32 log2_columns, u32 f1_count, u32 first_array,
                        u32 half_storage, SS_GLOBAL float2* middle) {
  SS_SHARED i32 sums[2 * SS_GROUP_POINTS]
      __attribute__((aligned(8)));  // the real parts, then the imaginary
  const u32 log2_cells = job->log2_cells;
  const struct Strip strip = find_strip(log2_rows, log2_columns);
  const struct ArrayId array =
      find_array(first_array + strip.array, log2_cells - 1 - log2_rows - log2_columns, f1_count);

#pragma unroll
  for (u32 r = 0; r < 32; ++r) sums[SS_THREAD + r * SS_GROUP] = 0;
  starts += array.which * ((1U << log2_columns) + 1) + strip.first_column;
  const u32 end = starts[strip.width];
  const u32 f1_index = job->first_f1 + array.f1;
  const float scale = 0x1p30f / SS_BITS_FLOAT(l1_norms[array.which]);
  SS_BARRIER();
#pragma unroll 2
  for (u32 e = starts[0] + SS_THREAD; e < end; e += SS_GROUP) {
    const struct Entry entry = entries[e];
    const float2 term =
        unit_phasor(entry.phase + f1_index * entry.f1_phase + array.in_trial * entry.step) *
        (entry.amplitude * scale);
    const u32 place = place_of(entry, strip, log2_cells);
    SS_ATOMIC_ADD(&sums[place], SS_ROUND(term.x));
    SS_ATOMIC_ADD(&sums[place + SS_GROUP_POINTS], SS_ROUND(term.y));
  }
  SS_BARRIER();

  Complex v[16];
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const u32 place = SS_THREAD + r * SS_GROUP;
    v[r] = SS_FLOAT2((float)sums[place], (float)sums[place + SS_GROUP_POINTS]);
  }
  group_fft(v, (SS_LOCAL Complex*)sums, log2_rows);
  turn_between(v, strip, 0x1p-30f * SS_MIDDLE_NORM);
  store_strip(v, strip, half_storage != 0, middle);
}

// Pass 2. A group owns a row, or several short ones, and a thread 16 of its points. It transforms
// them and stores only the cells that pass the sieve.
SS_KERNEL fused_rows(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const float2* middle,
                     SS_GLOBAL const i32* l1_norms, u32 log2_rows, u32 log2_columns, u32 f1_count,
                     u32 first_array, u32 arrays, u32 half_storage, SS_GLOBAL struct Tally* tally) {
  SS_SHARED Complex exchange[SS_GROUP_POINTS];
  const struct RowShare share = find_row(log2_columns, arrays << log2_rows);

  Complex v[16];
  const u32 first = (share.row << log2_columns) + share.position;
  if (half_storage != 0) {
#pragma unroll
    for (u32 r = 0; r < 16; ++r) v[r] = load_half2(middle, first + r * share.step);
  } else {
#pragma unroll
    for (u32 r = 0; r < 16; ++r) v[r] = middle[first + r * share.step];
  }
  const u32 log2_slices = job->log2_cells - 1 - log2_rows - log2_columns;
  const struct ArrayId array =
      find_array(first_array + (share.row >> log2_rows), log2_slices, f1_count);
  const float l1_norm = SS_BITS_FLOAT(l1_norms[array.which]);
  const float margin = template_margin(job, l1_norm);
  const float sigma_per_unit = l1_norm / SS_MIDDLE_NORM;
  const u32 first_cell = 2 * (array.in_trial + row_start(share, log2_rows, log2_slices));
  SS_GLOBAL const float* gates = job->gates + section_of(job, first_cell);
  group_fft(v, exchange, log2_columns);

  u32 reached = 0;
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const float high = fmax(fabs(v[r].x), fabs(v[r].y)) * sigma_per_unit + margin;
    reached |= high < gates[r * (SS_SECTIONS / 16)] ? 0 : 1U << r;
  }
  if (reached == 0 || share.spare) return;

    // The values go through local memory, so that the rare path can be a loop.
#pragma unroll
  for (u32 r = 0; r < 16; ++r) *own_place(exchange, r) = v[r];
  for (; reached != 0; reached &= reached - 1) {
    const u32 r = SS_LOWEST_BIT(reached);
    const float2 z = *own_place(exchange, r) * sigma_per_unit;
    SS_ROLLED for (u32 i = 0; i < 2; ++i) {
      sieve(job, tally, array.which, array.f1, first_cell + (r << (job->log2_cells - 4)) + i,
            i == 0 ? z.x : z.y, margin);
    }
  }
}

SS_NAMESPACE_END
