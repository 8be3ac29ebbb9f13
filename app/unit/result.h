// The answer to a work unit.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/unit/work_unit.h"

namespace spinseek {

struct Result : Peaks {
  // The scoring that computed it. Results of different scorings never have the same bytes.
  u32 scoring_version = kScoringVersion;
  SearchInfo search;
  u32 unit_number = 0;
  u64 unit_id = 0;
  std::vector<FollowedCandidate> solutions;  // coherent timing solutions, by H, best first
  std::vector<BestDetection> best_detections;

  // The bytes of its file, which are the same from every machine.
  std::string file;
};

std::string format_result(const Result& result);

// These throw InputError unless the file is whole, of a known format and within every limit.
// Result::file is then what format_result() gives, which a forged file may differ from. A result of
// an earlier format keeps the bytes that it was stored as.
Result parse_result(std::string_view file);
Result read_result(const std::filesystem::path& path);

}  // namespace spinseek
