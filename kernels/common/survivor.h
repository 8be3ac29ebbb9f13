// What passes between a screen and the cruncher. A survivor's bounds reach no result, but a cell's
// address does: results list it, and it breaks ties.
#pragma once

#include "kernels/common/portable.h"

SS_NAMESPACE_BEGIN

// A value of S in units of 1/SS_LEVELS_PER_SIGMA: an integer, so that any GPU can take an atomic
// maximum of it.
typedef i32 Level;  // NOLINT(modernize-use-using)

#define SS_LEVELS_PER_SIGMA 4096
#define SS_LOWEST_LEVEL (-0x40000000)
#define SS_HIGHEST_LEVEL 0x40000000

// A cell of one band.
struct CellAddress {
  u32 template_index;
  u32 f1_index;
  u32 cell;
};

// A cell that passed the screen, which vouches that its binned S lies between these levels.
struct Survivor {
  struct CellAddress address;
  Level low;
  Level high;
};

SS_NAMESPACE_END
