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
#define SS_LOG2_SECTIONS 6U
#define SS_SECTIONS (1U << SS_LOG2_SECTIONS)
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
  u32 taps;
  u32 log2_cells;
  u32 log2_bucket_cells;
  u32 first_cell;
  u32 end_cell;
  Level floor;
  Level peak_limit;
  Level entry;  // to the cascade; the highest level if there is none
  Level bright;
  // Template t has slot t modulo `entry_slots`, with room for so many cells. The slots begin so
  // many words after the tally.
  u32 entry_slots;
  u32 entry_room;
  u32 entry_start;
  float sigma_per_weight;
  // A screened S is within  margin + margin_per_norm * (its template's L1 norm)  of the canonical
  // one. That norm is the largest sum of amplitudes in one column.
  float margin;
  float margin_per_norm;
  // In each equal section of a transform, a cell whose |S| is under this, before its gain and with
  // the margin added, cannot survive, enter the cascade, or break the peak limit.
  float gates[SS_SECTIONS];
};

// What a screen job has found so far. The counts may pass their room.
struct Tally {
  u64 entered;  // summed over the cascade batches that have ended
  u32 crowded;  // 1 if a candidate found no room
  u32 passed_count;
  u32 count;
  Level peak;
  Level thresholds[SS_MAX_BUCKETS];
  struct Survivor survivors[SS_MAX_SURVIVORS];
  struct PassedCell passed_cells[SS_MAX_PASSED_CELLS];
};

// The tally's buffer goes on with the candidates that the present cascade batch has brought to each
// slot of each stage, and then with the cells that have entered.
SS_FN SS_GLOBAL u32* slot_count(SS_GLOBAL struct Tally* tally, u32 slot, u32 stage) {
  return (SS_GLOBAL u32*)(tally + 1) + slot * SS_MAX_STAGES + stage;
}

SS_FN SS_GLOBAL struct CellAddress* entered_cells(SS_GLOBAL const struct ScreenSettings* job,
                                                  SS_GLOBAL struct Tally* tally) {
  return (SS_GLOBAL struct CellAddress*)((SS_GLOBAL u32*)(tally + 1) + job->entry_start);
}

#define SS_ADDRESS_WORDS 3U

// The kernels for a stage of the cascade. Each has its axes, those again if it can tilt, the
// candidates of a thread, and the groups that should fit a multiprocessor together.
#define SS_STAGE_FORMS(X)              \
  X(four_axes_stage, 4U, 0U, 4U, 2)    \
  X(eight_axes_stage, 8U, 0U, 3U, 2)   \
  X(eight_tilted_stage, 8U, 8U, 2U, 2) \
  X(twelve_axes_stage, 12U, 0U, 2U, 2) \
  X(twelve_tilted_stage, 12U, 12U, 1U, 2)
#define SS_MOST_WALKERS 4U

struct StageLaunch {
  u32 stage;
  u32 legs;  // of a full group; no more than the stage has
  u32 first_group;
  u32 room;       // of a slot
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
