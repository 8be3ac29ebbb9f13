// The shapes of the tensor-core transform, which its kernels and its host code share.
//
// Cell number  rank + ranks * k  of a trial is output k of a transform over 16,384 columns: the
// bins modulo that number. A template's ranks are counted through its spin-downs. Their outputs are
// real, so two share a complex row: row 32 u + v has rank 64 u + 32 + v as its real part, and rank
// 64 u + 31 - v as its imaginary part.
//
// Rows are cut into tiles. Between the passes a tile is stored as lines of one 32-bit word a
// column: two rows as four bytes, or one row as two halves.
#pragma once

#include "kernels/gpu/records.h"

namespace spinseek::tensor {

inline constexpr u32 kLog2Columns = 14;
inline constexpr u32 kColumns = 1U << kLog2Columns;
inline constexpr u32 kTileRows = 1024;
inline constexpr u32 kMirrorRows = 32;  // whose ranks lie evenly about one centre

// A pair adds to columns c and -c, which share a list. Column 128 high + low has one if low is at
// most 64. Where low is 0 or 64, so has its mirror, and each list serves one side.
inline constexpr u32 kLists = 65 * 128;
inline constexpr u32 kListRoom = 33 * SS_FULL_GROUP;  // of a template's counts and starts

// Pass 1 scales each template so that its norm (see weigh_lists) becomes this, which fits a signed
// byte with room for dither and rounding.
inline constexpr float kFullScale = 125;

// For bytes, the norm is this many standard deviations of the heaviest list's sums, unless those
// cannot come so far. The job is repeated if a sum does not fit.
inline constexpr float kByteDeviations = 7;
inline constexpr float kLeastNormShare = 0.27F;  // of what a sum could reach

// 128 is the root of the number of columns.
inline constexpr double kByteMarginPerNorm = SS_DITHER_MARGIN * 128.0 / kFullScale;

// Beyond this many, a sum in halves could stop growing.
inline constexpr u32 kMostListEntries = 4096;

// Both passes stay within the 64 KiB of shared memory that sm_75 has.
inline constexpr u32 kColumnThreads = 256;
inline constexpr u32 kTurnLists = kColumnThreads / 32;
inline constexpr u32 kBlockTurns = 4;
inline constexpr u32 kTileBlocks = kLists / kTurnLists / kBlockTurns;
inline constexpr u32 kColumnSharedBytes = (40 << 10) + 16;
inline constexpr u32 kRowThreads = 512;
inline constexpr u32 kRowSharedBytes = 4 * kColumns;

// Each warp of pass 2 has a queue in global memory, of values that wait to be sieved.
inline constexpr u32 kWarpHits = 64;
inline constexpr u32 kHitBytes = 32;
inline constexpr u32 kBlockHitBytes = kRowThreads / 32 * kWarpHits * kHitBytes;

// The tiles that a launch covers. A sub-batch's tiles are numbered by template, then row.
struct Launch {
  u32 f1_count;
  u32 template_rows;  // a multiple of kMirrorRows
  u32 template_tiles;
  u32 per_tile;  // 2^31 over that, rounded up: dividing would cost the kernels registers
  u32 first_tile;
  u32 tiles;
};

template <bool kBytes>
inline constexpr u32 kTileLines = kBytes ? kTileRows / 2 : kTileRows;

}  // namespace spinseek::tensor
