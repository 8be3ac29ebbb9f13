// The structures that the host and the GPU kernels share. In the dialect of kernels/common.
#pragma once

#include "kernels/common/follow.h"
#include "kernels/common/score.h"
#include "kernels/common/survivor.h"

SS_NAMESPACE_BEGIN

// The threads in a group, where the device allows so many.
#define SS_FULL_GROUP 256U  // whose transform fills 32 KiB of local memory
#define SS_LONE_GROUP 1U

#define SS_MAX_BUCKETS 4096
#define SS_MAX_SURVIVORS 32768U
#define SS_THREAD_POINTS 16U  // of a fused transform, in one thread's registers
#define SS_COLUMN_TEAM 8U     // the threads that weigh a column

// A screen job. Kernels read it from memory rather than from their arguments, so that a recorded
// run of launches can be replayed for other trials.
struct ScreenSettings {
  struct Grid grid;
  // A job runs in rounds, each of a few templates. These two move on with them.
  u32 first_template;  // among the job's own
  u32 first_f1;

  u32 photons;
  u32 pairs;
  u32 log2_cells;
  u32 log2_bucket_cells;
  u32 first_cell;
  u32 end_cell;
  Level floor;
  Level peak_limit;
  float sigma_per_weight;
  // A screened S is within  margin + margin_per_load * (its template's load)  of the canonical one.
  float margin;
  float margin_per_load;
};

// What a screen job has found so far.
struct Tally {
  u32 count;  // may pass SS_MAX_SURVIVORS
  Level peak;
  Level thresholds[SS_MAX_BUCKETS];
  struct Survivor survivors[SS_MAX_SURVIVORS];
};

struct PairIndex {
  u32 earlier;
  u32 later;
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
