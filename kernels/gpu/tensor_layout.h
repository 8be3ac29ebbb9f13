// The shapes of the tensor-core transform, which its kernels and its host code share.
//
// It computes z[m] (see Entry) with m = row + rows * k, over 16,384 columns. A template's rows are
// counted through its spin-downs, and cut into tiles. Between the passes a tile is stored as lines
// of one 32-bit word a column: two rows as four bytes, or one row as two halves.
#pragma once

#include "kernels/gpu/records.h"

namespace spinseek::tensor {

inline constexpr u32 kLog2Columns = 14;
inline constexpr u32 kColumns = 1U << kLog2Columns;
inline constexpr u32 kTileRows = 1024;

// Pass 1 scales each template so that its load becomes this, which fits a signed byte with room
// for dither and rounding.
inline constexpr float kFullScale = 125;

// 128 is the root of the number of columns.
inline constexpr double kByteMarginPerLoad = SS_DITHER_MARGIN * 128.0 / kFullScale;

// Beyond this many, a sum in halves could stop growing.
inline constexpr u32 kMostColumnEntries = 4096;

// Both passes stay within the 64 KiB of shared memory that sm_75 has.
inline constexpr u32 kColumnThreads = 256;
inline constexpr u32 kBlockColumns = 16;
inline constexpr u32 kRowThreads = 512;
inline constexpr u32 kRowSharedBytes = 4 * kColumns;

// Each warp of pass 2 has a queue in global memory, of values that wait to be sieved.
inline constexpr u32 kWarpHits = 64;
inline constexpr u32 kHitBytes = 32;
inline constexpr u32 kBlockHitBytes = kRowThreads / 32 * kWarpHits * kHitBytes;

// The tiles that a launch covers. A round's are numbered by template, then row.
struct Launch {
  u32 template_rows;
  u32 template_tiles;
  u32 per_tile;  // 2^31 over that, rounded up: dividing would cost the kernels registers
  u32 first_tile;
  u32 tiles;
};

template <bool kBytes>
inline constexpr u32 kTileLines = kBytes ? kTileRows / 2 : kTileRows;

template <bool kBytes>
inline constexpr u32 kColumnSharedBytes = 4 * kBlockColumns*(kTileLines<kBytes>);

}  // namespace spinseek::tensor
