#include "kernels/cpu/memory_need.h"

#include <algorithm>

#include "base/log.h"
#include "base/platform.h"
#include "kernels/backend/cascade.h"
#include "kernels/cpu/workspace.h"

namespace spinseek::cpu {
namespace {

constexpr u64 kMebibyte = 1 << 20;

// This bounds a thread's Workspace, with what it takes for a job's cells, rescoring and cascade.
u64 thread_bytes(const Workload& workload, const Pairing& pairing) {
  constexpr u64 kBytesForEachPhoton = 64;
  constexpr u64 kListsAndLines = 12 * kMebibyte;
  const u64 pairs = pairing.pairs();
  const u64 sorted = pairs <= kMostSortedPairs ? pairs * sizeof(FoldedPair) : 0;
  // Only an array with over kLongestSum pairs to a point has totals, of two doubles for each lane.
  const u64 totals =
      std::min(2 * kLargestArray, pairs / kLongestSum * kMaxLanes * 2 * sizeof(double));
  const u64 design_rows = workload.cascade ? workload.cascade->photons.size() : 0;
  return kLargestArray + kListsAndLines + totals + sorted + pairing.terms().size() * sizeof(Pair) +
         workload.photons.size() * kBytesForEachPhoton + design_rows * sizeof(DesignRow);
}

// This is for the transforms' tables, the lists of cells and the follow-up.
u64 bytes_beside_threads(const Workload& workload) {
  constexpr u64 kBytesForEachPhoton = 256;
  return 96 * kMebibyte + workload.photons.size() * kBytesForEachPhoton;
}

}  // namespace

unsigned threads_within(u64 bytes, unsigned wanted, const Workload& workload,
                        const Pairing& pairing) {
  const u64 shared = platform::peak_resident_bytes() + bytes_beside_threads(workload);
  const u64 each = thread_bytes(workload, pairing);
  const auto fit =
      static_cast<unsigned>(std::min<u64>((bytes - std::min(bytes, shared)) / each, wanted));
  if (fit == 0) {
    log::warning("even on one thread, this unit may take {} MiB, and the task was given {}",
                 (shared + each) / kMebibyte, bytes / kMebibyte);
  } else if (fit < wanted) {
    log::info("Using {} of the {} threads, to keep within {} MiB", fit, wanted, bytes / kMebibyte);
  }
  return std::max(fit, 1U);
}

}  // namespace spinseek::cpu
