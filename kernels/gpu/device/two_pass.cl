// The portable kernels find z[m] (see Entry) in two passes, with
//   m = slice + slices * (row + rows * k).
// Pass 1 transforms the columns of an intermediate array, and pass 2 its rows. Such an array holds
// one slice of a trial, or two in half arithmetic, as rows by columns in row-major order. Arrays
// are numbered by template, then spin-down, then slice.
#pragma once

#include "kernels/gpu/device/group_fft.cl"

SS_NAMESPACE_BEGIN

struct ArrayId {
  u32 which;
  u32 f1;
  u32 in_trial;
};

SS_DEVICE struct ArrayId find_array(u32 number, u32 log2_arrays, u32 f1_count) {
  struct ArrayId array;
  array.which = (number >> log2_arrays) / f1_count;
  array.f1 = (number >> log2_arrays) % f1_count;
  array.in_trial = number & ((1U << log2_arrays) - 1);
  return array;
}

// In pass 1 a group owns a strip: as many adjacent columns of an array as fill the group.
struct Strip {
  u32 log2_rows;
  u32 log2_columns;
  u32 lanes;  // the columns that it has room for
  u32 width;  // and those that there are
  u32 array;  // in the launch
  u32 first_column;
};

SS_DEVICE struct Strip find_strip(u32 log2_rows, u32 log2_columns) {
  struct Strip strip;
  strip.log2_rows = log2_rows;
  strip.log2_columns = log2_columns;
  strip.lanes = SS_GROUP_POINTS >> log2_rows;
  strip.width = min(strip.lanes, 1U << log2_columns);
  const u32 strips = (1U << log2_columns) / strip.width;
  strip.array = SS_GROUP_ID / strips;
  strip.first_column = SS_GROUP_ID % strips * strip.width;
  return strip;
}

// Returns the entry's place among the group's points.
SS_DEVICE u32 place_of(struct Entry entry, struct Strip strip, u32 log2_cells) {
  const u32 bin = entry.step >> (33 - log2_cells);
  return ((bin >> strip.log2_columns) * strip.lanes + (bin & (strip.width - 1))) % SS_GROUP_POINTS;
}

// These say where the thread's value r belongs. In a small array that place may not exist.
SS_DEVICE u32 row_of(struct Strip strip, u32 r) {
  return ((SS_THREAD + r * SS_GROUP) << strip.log2_rows) / SS_GROUP_POINTS;
}
SS_DEVICE u32 column_of(struct Strip strip, u32 r) {
  return strip.first_column + ((SS_THREAD + r * SS_GROUP) & (strip.lanes - 1));
}

SS_DEVICE void store_point(SS_GLOBAL Complex* middle, u32 place, bool as_halves, Complex value) {
#ifndef SS_HALF_ARITHMETIC
  if (as_halves) {
    store_half2(middle, place, value);
    return;
  }
#endif
  middle[place] = value;
}

SS_DEVICE void store_strip(const Complex* v, struct Strip strip, bool as_halves,
                           SS_GLOBAL Complex* middle) {
  const u32 start = strip.array << (strip.log2_rows + strip.log2_columns);
  if (strip.lanes <= SS_GROUP) {
    const u32 first = start + (row_of(strip, 0) << strip.log2_columns) + column_of(strip, 0);
    const u32 step = (SS_GROUP / strip.lanes) << strip.log2_columns;
#pragma unroll
    for (u32 r = 0; r < 16; ++r) store_point(middle, first + r * step, as_halves, v[r]);
    return;
  }
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const u32 place = start + (row_of(strip, r) << strip.log2_columns) + column_of(strip, r);
    if (column_of(strip, r) >> strip.log2_columns == 0) store_point(middle, place, as_halves, v[r]);
  }
}

// Applies a scale, and the twiddle exp(2 pi i row column / (rows columns)) between the passes.
SS_DEVICE void turn_between(Complex* v, struct Strip strip, float scale) {
  const u32 shift = 32 - strip.log2_rows - strip.log2_columns;
  if (strip.lanes <= SS_GROUP) {  // a thread's values are all of one column
    const Turns per_row = column_of(strip, 0) << shift;
    rotate_values(v, narrowed(unit_phasor(row_of(strip, 0) * per_row) * scale),
                  (SS_GROUP / strip.lanes) * per_row);
    return;
  }
#pragma unroll
  for (u32 r = 0; r < 16; ++r) {
    const Turns turn = (row_of(strip, r) * column_of(strip, r)) << shift;
    v[r] = times(v[r], narrowed(unit_phasor(turn) * scale));
  }
}

// In pass 2 a group owns a row, or several short ones.
struct RowShare {
  u32 row;  // in the launch; a spare thread repeats the last
  bool spare;
  u32 position;  // of the thread's first value
  u32 step;      // to each next one
};

SS_DEVICE struct RowShare find_row(u32 log2_columns, u32 all_rows) {
  const u32 lanes = SS_GROUP_POINTS >> log2_columns;
  const u32 wanted = SS_GROUP_ID * lanes + (SS_THREAD & (lanes - 1));
  const struct RowShare share = {min(wanted, all_rows - 1), wanted >= all_rows, SS_THREAD / lanes,
                                 SS_GROUP / lanes};
  return share;
}

// Returns the m of a thread's first value, in slice 0. Each next one is a sixteenth further on.
SS_DEVICE u32 row_start(struct RowShare share, u32 log2_rows, u32 log2_slices) {
  return ((share.row & ((1U << log2_rows) - 1)) + (share.position << log2_rows)) << log2_slices;
}

SS_NAMESPACE_END
