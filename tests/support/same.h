// Bytes that are equal only if the values are, for structures that have no operator==.
#pragma once

#include "app/screen/screen_progress.h"
#include "base/archive.h"

namespace spinseek::testing {

inline std::string bytes_of(const Template& where) {
  Encoder all;
  all(where.a1, where.orbit_frequency, where.orbit_phase, where.east, where.north, where.toward,
      where.eps1, where.eps2, where.f2);
  return all.bytes();
}

inline std::string bytes_of(const ScreenProgress& progress) {
  Encoder all;
  all(progress.trials_done);
  for (const auto& [band, address, score] : progress.cells) {
    all(band, address.template_index, address.f1_index, address.cell, score.binned, score.unbinned);
  }
  return all.bytes();
}

}  // namespace spinseek::testing
