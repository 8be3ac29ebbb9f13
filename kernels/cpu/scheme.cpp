// The costs are in cycles, fitted to AVX2 on Zen 3, from 2^10 to 2^20 cells and up to 1.4 million
// pairs. Near the best scheme the time is flat: half or twice the slices cost about a tenth more.
#include "kernels/cpu/scheme.h"

#include <algorithm>
#include <cmath>

#include "kernels/cpu/spreading.h"

namespace spinseek::cpu {
namespace {

constexpr double kCachedBytes = 4 << 20;
constexpr double kSortCycles = 16;
constexpr double kPairCycles = 13.5;
constexpr double kSpreadPairCycles = 50;

u64 array_bytes(const Scheme& scheme, u32 lanes) {
  return u64{scheme.slicing.points()} * scheme.run_groups * lanes * sizeof(Twiddle);
}

u64 divide_up(u64 a, u64 b) { return (a + b - 1) / b; }

bool can_run(const Scheme& scheme, u32 pairs, u32 lanes) {
  if (array_bytes(scheme, lanes) > kLargestArray) return false;
  if (scheme.filling == Filling::scattered) return true;
  if (scheme.fills_by_column() && pairs > kLongestSum * scheme.slicing.points()) return false;
  return pairs <= kMostSortedPairs;
}

}  // namespace

double Scheme::run_cycles(u32 pairs, u32 lanes) const {
  // How many times the array has doubled since it left the caches.
  const double spill = std::max(0.0, std::log2(array_bytes(*this, lanes) / kCachedBytes));
  const double points = slicing.points();
  const double passes = 1.1 * slicing.log2_length() + 14;
  if (filling == Filling::scattered) {
    return pairs * (kPairCycles + 1 + 2.4 * spill * spill) + points * (passes + 1 + 5 * spill);
  }
  if (filling == Filling::by_column) return pairs * kPairCycles + points * (passes + 4 * spill);
  if (filling == Filling::streamed) return pairs * kPairCycles + points * (passes + 4.5);
  const u32 stages = log2_nodes(run_groups);
  return pairs * kSpreadPairCycles +
         points * (2.1 * (stages << stages) + run_groups * (passes + 5 * spill));
}

Scheme choose_scheme(u32 log2_cells, u32 pairs, const Batch& batch, u32 lanes, unsigned threads) {
  const auto cycles = [&](const Scheme& scheme) {
    const u64 runs = scheme.runs(batch.f1_count, lanes);
    const u64 rounds = divide_up(runs * batch.templates, threads);
    // Each thread sorts each template that it meets.
    const u64 sorts =
        scheme.filling == Filling::scattered ? 0 : std::min<u64>(rounds, batch.templates);
    return rounds * scheme.run_cycles(pairs, lanes) + sorts * kSortCycles * pairs;
  };
  Scheme best{{log2_cells, log2_cells - kMinLog2Length}};
  const auto consider = [&](const Scheme& scheme) {
    if (can_run(scheme, pairs, lanes) && cycles(scheme) < cycles(best)) best = scheme;
  };

  for (u32 log2_slices = 0; log2_slices <= log2_cells - kMinLog2Length; ++log2_slices) {
    for (const Filling filling : {Filling::scattered, Filling::by_column, Filling::streamed}) {
      consider({{log2_cells, log2_slices}, filling});
    }
  }
  const Slicing whole{log2_cells, 0};
  const u64 groups = whole.groups(batch.f1_count, lanes);
  for (u32 longest = kLongestRun; longest > 1; longest /= 2) {
    const auto even = static_cast<u32>(divide_up(groups, divide_up(groups, longest)));
    consider({whole, Filling::spread, even});
  }
  return best;
}

}  // namespace spinseek::cpu
