// Reads format 1, which release 0.1 wrote, and 0.2 on request, into today's structs. No other
// source knows its layout. docs/reference/formats.md describes it.
#pragma once

#include <string_view>

#include "app/unit/checkpoint.h"
#include "app/unit/result.h"

namespace spinseek {

// Later formats only add fields to this one's records, and codec.h reads them all.
inline constexpr u32 kOldestCodecFormat = 2;

// Each takes what an envelope holds, and throws InputError. The caller checks the limits.
WorkUnit decode_old_unit(std::string_view contents);
Result decode_old_result(std::string_view contents);
// It keeps the screen's progress. The follow-up starts again, since it is computed differently now.
Checkpoint decode_old_checkpoint(std::string_view contents);

}  // namespace spinseek
