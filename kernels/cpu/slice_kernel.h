// Screens one slice in each lane of a vector, with the best instruction set that the processor has.
#pragma once

#include "kernels/cpu/scheme.h"
#include "kernels/cpu/sieve.h"
#include "kernels/cpu/spreading.h"
#include "kernels/cpu/workspace.h"

namespace spinseek::cpu {

const char* instruction_set();
u32 vector_lanes();

// What all the runs of a job share.
struct SlicePlan {
  const Pairing& pairing;
  u32 band;
  Scheme scheme;
  const SliceTables& tables;         // scaled to levels
  const SpreadingTables* spreading;  // if the scheme spreads
  double transform_margin;
};

// Consecutive slices of one template, where slice r of spin-down step i is number i D + r. Each
// vector_lanes() of them are a group.
struct SliceRun {
  u32 template_index;
  u64 first;
  u32 count;  // up to the scheme's groups
};

// Offers the sieve every cell that may pass it, and returns the largest |S|, in levels.
float screen_run(const SlicePlan& plan, SliceRun run, Workspace& workspace, Sieve& sieve);

}  // namespace spinseek::cpu
