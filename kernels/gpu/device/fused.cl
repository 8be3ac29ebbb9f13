// The fused transform for any GPU. It computes z[m] (see Entry) in two passes, with
//   m = slice + slices * (row + rows * k).
// A plane is one slice of one trial. Between the passes it is a row-major array of rows by columns,
// of half2 or float2. Planes are numbered by template, then spin-down, then slice.
#pragma once

#include "kernels/gpu/device/group_fft.cl"
#include "kernels/gpu/device/sieve.cl"

SS_NAMESPACE_BEGIN

// A template's load is 2^30 in the integer sums, and 8 between the passes, so that 4,096 columns
// cannot overflow a half. Halves must be scaled down at once; floats can wait for a twiddle.
#define SS_MIDDLE_LOAD 8.0f
#ifdef SS_HALF_ARITHMETIC
#define SS_EARLY_SCALE 0x1p-27f
#else
#define SS_EARLY_SCALE 1.0f
#endif
#define SS_LATE_SCALE (0x1p-27f / SS_EARLY_SCALE)

SS_DEVICE void store_middle(SS_GLOBAL float2* middle, u32 place, u32 half_storage, Complex value) {
  if (half_storage != 0) {
    store_half2(middle, place, widened(value));
  } else {
    middle[place] = widened(value);
  }
}

struct Plane {
  u32 which;
  u32 f1;
  u32 slice;
};

SS_DEVICE struct Plane find_plane(u32 number, u32 log2_slices, u32 f1_count) {
  struct Plane plane;
  plane.which = (number >> log2_slices) / f1_count;
  plane.f1 = (number >> log2_slices) % f1_count;
  plane.slice = number & ((1U << log2_slices) - 1);
  return plane;
}

// Pass 1. A group owns as many adjacent columns of a plane as fill it. It adds their entries up in
// local memory, as integers since those have atomics everywhere, and transforms along the columns.
SS_KERNEL fused_columns(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const u32* starts,
                        SS_GLOBAL const struct Entry* entries, SS_GLOBAL const i32* loads,
                        u32 log2_rows, u32 log2_columns, u32 f1_count, u32 first_plane,
                        u32 half_storage, SS_GLOBAL float2* middle) {
  SS_SHARED i32 sums[2 * SS_GROUP_POINTS]
      __attribute__((aligned(8)));  // the real parts, then the imaginary
  const u32 log2_slices = job->log2_cells - 1 - log2_rows - log2_columns;
  const u32 columns = 1U << log2_columns;
  const u32 lanes = SS_GROUP_POINTS >> log2_rows;
  const u32 width = min(lanes, columns);
  const u32 in_launch = SS_GROUP_ID / (columns / width);
  const u32 first_column = SS_GROUP_ID % (columns / width) * width;
  const struct Plane plane = find_plane(first_plane + in_launch, log2_slices, f1_count);

#pragma unroll
  for (u32 r = 0; r < 32; ++r) sums[SS_THREAD + r * SS_GROUP] = 0;
  starts += plane.which * (columns + 1) + first_column;
  const u32 end = starts[width];
  const u32 f1_index = job->first_f1 + plane.f1;
  const u32 bin_shift = 33 - job->log2_cells;
  const float scale = 0x1p30f / SS_BITS_FLOAT(loads[plane.which]);
  SS_BARRIER();
#pragma unroll 2
  for (u32 e = starts[0] + SS_THREAD; e < end; e += SS_GROUP) {
    const struct Entry entry = entries[e];
    const float2 term =
        unit_phasor(entry.phase + f1_index * entry.f1_phase + plane.slice * entry.step) *
        (entry.amplitude * scale);
    const u32 bin = entry.step >> bin_shift;
    const u32 place = ((bin >> log2_columns) * lanes + (bin & (width - 1))) % SS_GROUP_POINTS;
    SS_ATOMIC_ADD(&sums[place], SS_ROUND(term.x));
    SS_ATOMIC_ADD(&sums[place + SS_GROUP_POINTS], SS_ROUND(term.y));
  }
  SS_BARRIER();

  Complex v[16];
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const u32 place = SS_THREAD + r * SS_GROUP;
    v[r] = narrowed(SS_FLOAT2((float)sums[place], (float)sums[place + SS_GROUP_POINTS]) *
                    SS_EARLY_SCALE);
  }
  group_fft(v, (SS_LOCAL Complex*)sums, log2_rows);

  // The turn by row * column / (rows * columns) that lies between the passes.
  const u32 turn_shift = 32 - log2_rows - log2_columns;
  const u32 plane_start = in_launch << (log2_rows + log2_columns);
  if (lanes <= SS_GROUP) {  // a thread's values are all of one column
    const u32 column = first_column + (SS_THREAD & (lanes - 1));
    const u32 row = SS_THREAD / lanes;
    const u32 row_step = SS_GROUP / lanes;
    rotate_values(v, narrowed(unit_phasor((row * column) << turn_shift) * SS_LATE_SCALE),
                  (row_step * column) << turn_shift);
#pragma unroll
    for (u32 r = 0; r < 16; ++r) {
      const u32 place = plane_start + ((row + r * row_step) << log2_columns) + column;
      store_middle(middle, place, half_storage, v[r]);
    }
  } else {
#pragma unroll
    for (u32 r = 0; r < 16; ++r) {
      const u32 index = SS_THREAD + r * SS_GROUP;
      const u32 row = index / lanes;
      const u32 column = first_column + (index & (lanes - 1));
      if (column >= columns) continue;
      const Complex turn = narrowed(unit_phasor((row * column) << turn_shift) * SS_LATE_SCALE);
      const u32 place = plane_start + (row << log2_columns) + column;
      store_middle(middle, place, half_storage, times(v[r], turn));
    }
  }
}

// Pass 2. A group owns a row, or several short ones. It transforms them and stores nothing.
SS_KERNEL fused_rows(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const float2* middle,
                     SS_GLOBAL const i32* loads, u32 log2_rows, u32 log2_columns, u32 f1_count,
                     u32 first_plane, u32 planes, u32 half_storage, SS_GLOBAL struct Tally* tally) {
  SS_SHARED Complex exchange[SS_GROUP_POINTS];
  const u32 lanes = SS_GROUP_POINTS >> log2_columns;
  const u32 wanted_row = SS_GROUP_ID * lanes + (SS_THREAD & (lanes - 1));
  const u32 row = min(wanted_row, (planes << log2_rows) - 1);
  const u32 position = SS_THREAD / lanes;
  const u32 position_step = SS_GROUP / lanes;

  Complex v[16];
  const u32 first = (row << log2_columns) + position;
  if (half_storage != 0) {
#pragma unroll
    for (u32 r = 0; r < 16; ++r) v[r] = narrowed(load_half2(middle, first + r * position_step));
  } else {
#pragma unroll
    for (u32 r = 0; r < 16; ++r) v[r] = narrowed(middle[first + r * position_step]);
  }
  const u32 log2_slices = job->log2_cells - 1 - log2_rows - log2_columns;
  const struct Plane plane = find_plane(first_plane + (row >> log2_rows), log2_slices, f1_count);
  const float load = SS_BITS_FLOAT(loads[plane.which]);
  const float margin = template_margin(job, load);
  const float gate = sieve_gate(job, margin);
  group_fft(v, exchange, log2_columns);

  float largest = 0;
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    largest = fmax(largest, fmax(fabs((float)v[r].x), fabs((float)v[r].y)));
  }
  const float sigma_per_unit = load / SS_MIDDLE_LOAD;
  if (largest * sigma_per_unit < gate || row != wanted_row) return;

    // Through local memory, so that the rare path can be a loop.
#pragma unroll
  for (u32 r = 0; r < 16; ++r) exchange[swizzled(SS_THREAD + r * SS_GROUP)] = v[r];
  const u32 first_m = plane.slice + ((row & ((1U << log2_rows) - 1)) << log2_slices);
  for (u32 i = 0; i < 32; ++i) {
    const float2 z = widened(exchange[swizzled(SS_THREAD + i / 2 * SS_GROUP)]) * sigma_per_unit;
    const float s = i % 2 == 0 ? z.x : z.y;
    const u32 m = first_m + ((position + i / 2 * position_step) << (log2_slices + log2_rows));
    if (fabs(s) >= gate) sieve(job, tally, plane.which, plane.f1, 2 * m + i % 2, s, margin);
  }
}

SS_NAMESPACE_END
