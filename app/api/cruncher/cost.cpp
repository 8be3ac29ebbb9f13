#include "app/api/cruncher/cost.h"

#include <algorithm>

#include "kernels/backend/pairing.h"

namespace spinseek::api {

namespace {

// Listed pairs are held once and by each thread, which also sorts up to 2^22 of any kind.
u64 bytes_for(u64 pairs, u64 listed_pairs, u64 photons, u64 threads) {
  const u64 driver_bytes = u64{threads == 1 ? 384U : 512U} << 20;
  const u64 thread_bytes = (u64{48} << 20) + 16 * listed_pairs + 16 * std::min<u64>(pairs, 1 << 22);
  return driver_bytes + 16 * listed_pairs + threads * thread_bytes +
         std::max<u64>(threads, 4) * 64 * photons;
}

}  // namespace

u64 host_bytes(u64 pairs, u64 photons, unsigned threads) {
  return bytes_for(pairs, std::min(pairs, kMaxTaperedPairs), photons, threads);
}

Cost cost(const WorkUnit& unit) {
  constexpr u64 kThreadsOfThePlanClass = 16;
  const Workload workload = screen_of(unit);
  const Pairing pairing(workload);
  const auto bytes = [&](u64 threads) {
    return bytes_for(pairing.pairs(), pairing.terms().size(), workload.photons.size(), threads);
  };
  return {unit.search.id,
          unit.number,
          workload.trials(),
          unit_flops(unit),
          bytes(kThreadsOfThePlanClass),
          bytes(1)};
}

}  // namespace spinseek::api
