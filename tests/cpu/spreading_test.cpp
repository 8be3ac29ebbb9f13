#include "kernels/cpu/spreading.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <numbers>

#include "kernels/cpu/scheme.h"

namespace spinseek::testing {
namespace {

using cpu::SpreadingTables;

std::complex<double> turned(double turns) { return std::polar(1.0, 2 * std::numbers::pi * turns); }

float tap_weight(const SpreadingTables& tables, u32 tap, float t) {
  float weight = 0;
  for (const auto& terms : tables.taps) weight = weight * t + terms[tap];
  return weight;
}

// The error is smooth in both the pair's place and the output, so a fine grid finds its largest.
TEST_CASE("spreading keeps to the bounds that the margin counts on") {
  constexpr int kPlaces = 128;
  for (u32 size = cpu::log2_nodes(1); size <= cpu::log2_nodes(cpu::kLongestRun); ++size) {
    const SpreadingTables tables(size);
    const int nodes = 1 << size;
    double worst = 0;
    double heaviest = 0;
    for (int place = 0; place <= kPlaces; ++place) {
      const float t = static_cast<float>(place) / kPlaces - 0.5F;
      for (int k = -nodes / 4; k <= nodes / 4; ++k) {
        std::complex<double> sum;
        double weights = 0;
        for (u32 tap = 0; tap < cpu::kTaps; ++tap) {
          const double weight = tap_weight(tables, tap, t);
          sum += weight * turned(1.0 * k * tap / nodes);
          weights += std::abs(weight);
        }
        const cpu::Twiddle factor = tables.outputs.at(k + nodes / 4).factor;
        sum *= std::complex<double>(factor.re, factor.im);
        worst = std::max(worst, std::abs(sum - turned(k * (0.5 + t) / nodes)));
        heaviest = std::max(heaviest, weights);
      }
    }
    CAPTURE(size);
    CHECK(worst < 0.9 * cpu::kSpreadingError);
    CHECK(heaviest * tables.largest_factor < cpu::kSpreadingGain);
  }
}

}  // namespace
}  // namespace spinseek::testing
