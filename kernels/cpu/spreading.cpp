#include "kernels/cpu/spreading.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace spinseek::cpu {
namespace {

constexpr double kReach = kTaps / 2.0;
constexpr double kSteepness = 2.3 * kTaps;  // gives the least error
constexpr u32 kTerms = SpreadingTables::kTerms;

double kernel(double nodes) {
  const double z = nodes / kReach;
  return std::exp(kSteepness * (std::sqrt(1 - z * z) - 1));
}

// Its Fourier transform, by the midpoint rule. The frequency is in turns for each node.
double kernel_spectrum(double frequency) {
  constexpr int kSteps = 16;
  constexpr double kStep = kReach / kSteps;
  double sum = 0;
  for (int i = 0; i < kSteps; ++i) {
    const double nodes = (i + 0.5) * kStep;
    sum += kernel(nodes) * std::cos(2 * std::numbers::pi * frequency * nodes);
  }
  return 2 * kStep * sum;
}

// The polynomial that meets kernel(centre - t) at Chebyshev's points, by Lagrange's formula. It is
// for |t| up to 1/2, and has the highest power first.
std::array<double, kTerms> fit_tap(double centre) {
  const auto point = [](u32 i) { return std::cos(std::numbers::pi * (i + 0.5) / kTerms) / 2; };
  std::array<double, kTerms> sum{};
  for (u32 i = 0; i < kTerms; ++i) {
    std::array<double, kTerms> basis{kernel(centre - point(i))};
    for (u32 j = 0; j < kTerms; ++j) {
      if (j == i) continue;
      for (u32 n = kTerms - 1; n > 0; --n) basis[n] -= point(j) * basis[n - 1];
      for (double& term : basis) term /= point(i) - point(j);
    }
    for (u32 n = 0; n < kTerms; ++n) sum[n] += basis[n];
  }
  return sum;
}

}  // namespace

u32 log2_nodes(u32 groups) { return std::max<u32>(5, std::bit_width(2 * groups - 1)); }

SpreadingTables::SpreadingTables(u32 log2_nodes) : blocks(block_twiddles(log2_nodes)) {
  for (u32 tap = 0; tap < kTaps; ++tap) {
    const std::array<double, kTerms> polynomial = fit_tap(tap + 0.5 - kReach);
    for (u32 n = 0; n < kTerms; ++n) taps[n][tap] = static_cast<float>(polynomial[n]);
  }
  const i32 nodes = 1 << log2_nodes;
  for (i32 k = -nodes / 4; k <= nodes / 4; ++k) {
    const double frequency = 1.0 * k / nodes;
    const double size = 1 / kernel_spectrum(frequency);
    const double angle = -2 * std::numbers::pi * frequency * (kReach - 1);
    outputs.push_back(
        {reverse_bits(static_cast<u32>(k), log2_nodes), rounded(std::polar(size, angle))});
    largest_factor = std::max(largest_factor, size);
  }
}

u64 SpreadingTables::memory_used() const {
  return outputs.size() * sizeof(Output) + blocks.size() * sizeof(Twiddle);
}

}  // namespace spinseek::cpu
