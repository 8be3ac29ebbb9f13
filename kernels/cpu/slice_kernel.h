// Screens one slice in each lane of a vector, with the best instruction set that the processor has.
#pragma once

#include "kernels/cpu/sieve.h"
#include "kernels/cpu/slicing.h"
#include "kernels/cpu/workspace.h"

namespace spinseek::cpu {

const char* instruction_set();
u32 vector_lanes();

// What all the groups of a job share.
struct SlicePlan {
  const Pairing& pairing;
  Slicing slicing;
  const SliceTables& tables;  // scaled to levels
  double transform_margin;
};

// A run of one template's slices, where slice r of spin-down step i is number i D + r.
struct SliceGroup {
  u32 template_index;
  u64 first;
  u32 count;  // up to vector_lanes()
};

// Offers the sieve every cell that may pass it, and returns the largest |S|, in levels. The
// workspace's photons are those of the group's template.
float screen_group(const SlicePlan& plan, SliceGroup group, Workspace& workspace, Sieve& sieve);

}  // namespace spinseek::cpu
