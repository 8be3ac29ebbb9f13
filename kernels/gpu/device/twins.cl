// The fused transform in half arithmetic, for OpenCL. An intermediate array holds two adjacent
// slices, the twins, as four halves a point, and each instruction works on both. Groups and threads
// own what they own in fused.cl.
//
// It calls no built-in function on halves, not even as_half2: NVIDIA's compiler has none.
#pragma once

#include "kernels/gpu/device/sieve.cl"
#include "kernels/gpu/device/two_pass.cl"

union TwoHalves {
  half2 values;
  u32 bits;
};

SS_DEVICE half2 halves_of(u32 bits) { return ((union TwoHalves){.bits = bits}).values; }
SS_DEVICE u32 bits_of(half2 values) { return ((union TwoHalves){.values = values}).bits; }
SS_DEVICE uint2 words_of(Complex value) { return (uint2)(bits_of(value.lo), bits_of(value.hi)); }

// Two numbers between -1/2 and 1/2. With them added, rounding is unbiased and independent from seed
// to seed, however small the values are.
SS_DEVICE float2 dither(u32 seed) {
  u32 hash = (seed + 1) * 0x9e3779b1U;
  hash = (hash ^ (hash >> 15)) * 0x85ebca77U;
  hash = (hash ^ (hash >> 13)) * 0xc2b2ae3dU;
  return as_float2(((uint2)(hash >> 9, hash << 7) & 0x007fff80U) | 0x3f800040U) - 1.5f;
}

// A word of the sums holds both twins, each with 2^15 added.
SS_DEVICE u32 twin_term(float first, float second) {
  return (u32)SS_ROUND(first) + ((u32)SS_ROUND(second) << 16);
}

// 2^-15 of them. Conversions from integers are slow, but ten bits are a subnormal half as they are.
SS_DEVICE half2 twin_sums(u32 word) {
  const half2 upper = halves_of((word >> 6) & 0x03ff03ffU);
  const half2 lower = halves_of(word & 0x003f003fU);
  return lower * (half)0x1p9f + (upper * (half)0x1p15f - (half)1.0f);
}

// Never false if a part's size is at least the gate. A sign bit says that one is under it.
SS_DEVICE bool may_reach(Complex value, float gate) {
  const half2 least = (half2)((half)fmin(gate * 0.999f - 0x1p-20f, 0x1p15f));
  const uint2 sizes = words_of(value) & 0x7fff7fffU;
  return (bits_of(halves_of(sizes.x) - least) & bits_of(halves_of(sizes.y) - least) &
          0x80008000U) != 0x80008000U;
}

// Pass 1, as in fused_columns, but with both twins' sums packed into 16 bits each.
SS_KERNEL twin_columns(__global const struct ScreenSettings* job, __global const u32* starts,
                       __global const struct Entry* entries, __global const i32* l1_norms,
                       u32 log2_rows, u32 log2_columns, u32 f1_count, u32 first_array,
                       __global Complex* middle) {
  __local u32 sums[2 * SS_GROUP_POINTS] __attribute__((aligned(16)));
  const u32 log2_cells = job->log2_cells;
  const u32 log2_points = log2_rows + log2_columns;
  const struct Strip strip = find_strip(log2_rows, log2_columns);
  const struct ArrayId array =
      find_array(first_array + strip.array, log2_cells - 2 - log2_points, f1_count);

#pragma unroll
  for (u32 r = 0; r < 8; ++r)
    ((__local uint4*)sums)[SS_THREAD + r * SS_GROUP] = (uint4)(0x80008000U);
  starts += array.which * ((1U << log2_columns) + 1) + strip.first_column;
  const u32 end = starts[strip.width];
  const u32 f1_index = job->first_f1 + array.f1;
  const float scale = SS_TWIN_NORM / as_float(l1_norms[array.which]);
  SS_BARRIER();
  for (u32 e = starts[0] + SS_THREAD; e < end; e += SS_GROUP) {
    const struct Entry entry = entries[e];
    const Turns phase = entry.phase + f1_index * entry.f1_phase + 2 * array.in_trial * entry.step;
    const float2 noise = dither(e);
    const float2 first = unit_phasor(phase) * (entry.amplitude * scale) + noise;
    const float2 second = unit_phasor(phase + entry.step) * (entry.amplitude * scale) + noise;
    const u32 place = place_of(entry, strip, log2_cells);
    atomic_add(&sums[place], twin_term(first.x, second.x));
    atomic_add(&sums[place + SS_GROUP_POINTS], twin_term(first.y, second.y));
  }
  SS_BARRIER();

  Complex v[16];
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const u32 place = SS_THREAD + r * SS_GROUP;
    v[r] = (Complex)(twin_sums(sums[place]), twin_sums(sums[place + SS_GROUP_POINTS]));
  }
  group_fft(v, (__local Complex*)sums, log2_rows);
  turn_between(v, strip, SS_MIDDLE_NORM * 0x1p15f / SS_TWIN_NORM);
  store_strip(v, strip, true, middle);
}

// Pass 2, as in fused_rows.
SS_KERNEL twin_rows(__global const struct ScreenSettings* job, __global const Complex* middle,
                    __global const i32* l1_norms, u32 log2_rows, u32 log2_columns, u32 f1_count,
                    u32 first_array, u32 arrays, __global struct Tally* tally) {
  __local Complex exchange[SS_GROUP_POINTS];
  const struct RowShare share = find_row(log2_columns, arrays << log2_rows);

  Complex v[16];
  middle += (share.row << log2_columns) + share.position;
#pragma unroll
  for (u32 r = 0; r < 16; ++r) v[r] = middle[r * share.step];
  const u32 log2_slices = job->log2_cells - 1 - log2_rows - log2_columns;
  const struct ArrayId array =
      find_array(first_array + (share.row >> log2_rows), log2_slices - 1, f1_count);
  const float l1_norm = as_float(l1_norms[array.which]);
  const float sigma_per_unit = l1_norm / SS_MIDDLE_NORM;
  const float margin = template_margin(job, l1_norm);
  const u32 first_cell = 2 * (2 * array.in_trial + row_start(share, log2_rows, log2_slices));
  __global const float* gates = job->gates + section_of(job, first_cell);
  group_fft(v, exchange, log2_columns);

  const float units_per_sigma = 1 / sigma_per_unit;
  u32 reached = 0;
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const float gate = (gates[r * (SS_SECTIONS / 16)] - margin) * units_per_sigma;
    reached |= may_reach(v[r], gate) ? 1U << r : 0;
  }
  if (reached == 0 || share.spare) return;

#pragma unroll
  for (u32 r = 0; r < 16; ++r) *own_place(exchange, r) = v[r];
  for (; reached != 0; reached &= reached - 1) {
    const u32 r = SS_LOWEST_BIT(reached);
    const Complex value = *own_place(exchange, r);
    const float4 z =
        (float4)((float)value.x, (float)value.z, (float)value.y, (float)value.w) * sigma_per_unit;
    const float gate = gates[r * (SS_SECTIONS / 16)] - margin;
    SS_ROLLED for (u32 i = 0; i < 4; ++i) {
      const float s = i < 2 ? (i == 0 ? z.x : z.y) : (i == 2 ? z.z : z.w);
      if (fabs(s) < gate) continue;
      sieve(job, tally, array.which, array.f1, first_cell + (r << (job->log2_cells - 4)) + i, s,
            margin);
    }
  }
}

// The margin counts on subnormals and on rounding to the nearest, which drivers do not report
// reliably. From {2^-16, 1/4, 1024, 3/4} this should make {2^-18, 1025}.
__kernel void probe_halves(__global half4* values) {
  const half4 in = values[0];
  values[0].lo = in.even * (half2)(in.y, (half)1.0f) + (half2)((half)0.0f, in.w);
}
