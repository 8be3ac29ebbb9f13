// Photons at random times, seen from a circular orbit of the Earth.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include "kernels/backend/units.h"
#include "kernels/backend/workload.h"
#include "kernels/common/emission.h"

namespace spinseek::testing {

inline std::vector<Photon> random_photons(std::size_t count, double span_seconds, u64 seed) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<double> uniform;
  std::vector<Photon> photons(count);
  for (Photon& photon : photons) {
    const double seconds = span_seconds * (uniform(engine) - 0.5);
    const double year = 2 * std::numbers::pi * seconds / 31557600;
    photon = {to_ticks(seconds), static_cast<i32>(499 * 0x1p21 * std::cos(year)),
              static_cast<i32>(300 * 0x1p21 * std::sin(year)), 0,
              static_cast<u32>(SS_MAX_WEIGHT * uniform(engine))};
  }
  std::sort(photons.begin(), photons.end(), arrives_earlier);
  return photons;
}

}  // namespace spinseek::testing
