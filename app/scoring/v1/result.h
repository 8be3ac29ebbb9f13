// The answer to a work unit: the same bytes from every machine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/scoring/v1/follow_progress.h"
#include "app/scoring/v1/search_info.h"
#include "app/screen/screen_progress.h"

namespace spinseek::v1 {

// A listed cell, with what it stands for spelled out.
struct Peak {
  ListedCell cell;
  Frequency frequency = 0;  // of the signal, which may be a harmonic of the spin
  SpinDown f1 = 0;
  Template where{};
  double binned_s = 0;
  double s = 0;
};

struct Result {
  u32 scoring_version = 0;
  SearchInfo search;
  u32 unit_number = 0;
  u64 unit_id = 0;
  std::vector<Peak> peaks;  // by unbinned score, best first; ghosts included
  // The peaks that were followed to the end, as spins with their H, best first.
  std::vector<Track> solutions{};
};

std::string format_result(const Result& result);

// From what the envelope holds. Throws InputError unless the result is well formed.
Result decode_result(std::string_view contents);

}  // namespace spinseek::v1
