// The structures that the host and the GPU kernels share. In the dialect of kernels/common.
#pragma once

#include "kernels/common/cascade.h"
#include "kernels/common/score.h"
#include "kernels/common/survivor.h"

SS_NAMESPACE_BEGIN

// The threads in a group, where the device allows so many.
#define SS_FULL_GROUP 256U  // whose transform fills 32 KiB of local memory
#define SS_LONE_GROUP 1U

#define SS_MAX_BUCKETS 4096
#define SS_MAX_SURVIVORS 32768U
#define SS_MAX_PASSED_CELLS 32768U
#define SS_THREAD_POINTS 16U  // of a fused transform, in one thread's registers
#define SS_COLUMN_TEAM 8U     // the threads that weigh a column
#define SS_MIDDLE_NORM 8.0f   // a template's L1 norm is scaled to this between the portable passes

// In twins.cl a sum has 16 bits. They hold the L1 norm, scaled to this, and half a unit of rounding
// for each of a column's entries.
#define SS_TWIN_NORM 28672.0f
#define SS_MOST_TWIN_ENTRIES 4095U
// A dithered rounding errs within an interval one unit long. By Hoeffding's inequality, a sum of
// such errors passes this times the root of the sum of their squared units once in 10^9.
#define SS_DITHER_MARGIN 3.25f

// A screen job. Kernels read it from memory rather than from their arguments, so that a recorded
// run of launches can be replayed for other trials.
struct ScreenSettings {
  struct Grid grid;
  // A job runs in sub-batches of a few templates each. These two give the present one's start.
  u32 first_template;  // among the job's own
  u32 first_f1;

  u32 photons;
  u32 pairs;
  u32 tapered;  // 1 if the pairs have PairTerms
  u32 log2_cells;
  u32 log2_bucket_cells;
  u32 first_cell;
  u32 end_cell;
  Level floor;
  Level peak_limit;
  Level entry;  // to the cascade; the highest level if there is none
  Level bright;
  u32 entry_room;
  float sigma_per_weight;
  // A screened S is within  margin + margin_per_norm * (its template's L1 norm)  of the canonical
  // one. That norm is the largest sum of amplitudes in one column.
  float margin;
  float margin_per_norm;
};

// What a screen job has found so far. The counts may pass their room.
struct Tally {
  u64 entered;  // summed over the cascade batches that have ended
  u64 steps;
  u32 candidates[SS_MAX_STAGES];  // that the present cascade batch has brought to each stage
  u32 crowded;                    // 1 if any found no room
  u32 passed_count;
  u32 count;
  Level peak;
  Level thresholds[SS_MAX_BUCKETS];
  struct Survivor survivors[SS_MAX_SURVIVORS];
  struct PassedCell passed_cells[SS_MAX_PASSED_CELLS];
};

// The cells that have entered the cascade follow the tally in its buffer.
SS_FN SS_GLOBAL struct CellAddress* entered_cells(SS_GLOBAL struct Tally* tally) {
  return (SS_GLOBAL struct CellAddress*)(tally + 1);
}

struct StageLaunch {
  u32 stage;
  u32 first;
  u32 room;
  u32 next_room;  // 0 in the last stage
};

// This says how direct.cl cuts a sub-batch. A bundle is some spin-downs of one template, a span is
// some of its bins, and a part is some of its pairs. A group takes one of each.
struct DirectCut {
  u32 log2_span;     // its points
  u32 bundle_steps;  // of spin-down, at most
  u32 parts;
  u32 part_pairs;
  float sigma_per_unit;  // of the sums
};

// The fused paths find cells 2m and 2m + 1 as the real and imaginary part of
//   z[m] = sum over entries of  amplitude exp(2 pi i (phase + i f1_phase + m step)),
// a complex transform of half the length, to which each pair gives two entries.
struct __attribute__((aligned(16))) Entry {
  Turns step;  // the entry's bin over N/2
  Turns phase;
  Turns f1_phase;
  float amplitude;  // in sigma, never negative
};

SS_NAMESPACE_END
