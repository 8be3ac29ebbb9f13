// An era is a part of the photons' span that is screened and followed up alone, so that some era is
// likely to hold no glitch. A search's eras are equally long, and each overlaps the next by half.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/common/emission.h"

namespace spinseek {

inline constexpr u32 kMaxEras = 63;

// The part of the span that each of so many eras has.
inline double era_share(u32 eras) { return 2.0 / (eras + 1); }

struct Era {
  // Era `number` of `eras`, for photons that arrive from `first` to `last`.
  Era(Ticks first, Ticks last, u32 eras, u32 number) {
    const u64 stride = (static_cast<u64>(last) - first) / (eras + 1);
    start = static_cast<Ticks>(first + stride * number);
    end = number + 1 == eras ? last : static_cast<Ticks>(start + 2 * stride);
  }

  bool holds(const Photon& photon) const {
    return photon.arrival >= start && photon.arrival <= end;
  }
  std::vector<Photon> only_its(std::vector<Photon> photons) const {
    std::erase_if(photons, [&](const Photon& photon) { return !holds(photon); });
    return photons;
  }

  Ticks start;
  Ticks end;
};

}  // namespace spinseek
