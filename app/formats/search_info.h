// What a search is of. Its units and results all carry this, so that results alone can be merged.
#pragma once

#include <vector>

#include "kernels/common/fixed_point.h"

namespace spinseek {

struct SearchInfo {
  u64 id = 0;  // a fingerprint of the whole plan
  u32 unit_count = 1;

  // The instant that Ticks count from, in TDB.
  i32 epoch_mjd = 0;
  Ticks epoch_in_day = 0;

  // The position that a Template's sky offset is from.
  double ra_degrees = 0;
  double dec_degrees = 0;

  // The spins asked for. Bands cover each of these harmonics of them.
  Frequency f0_low = 0;
  Frequency f0_high = 0;
  SpinDown f1_low = 0;
  SpinDown f1_high = 0;
  std::vector<u32> harmonics;
};

template <class Archive>
void fields(Archive& archive, SearchInfo& info) {
  archive(info.id, info.unit_count, info.epoch_mjd, info.epoch_in_day, info.ra_degrees,
          info.dec_degrees, info.f0_low, info.f0_high, info.f1_low, info.f1_high, info.harmonics);
}

}  // namespace spinseek
