#include "app/api/cruncher/cost.h"

#include <algorithm>

#include "kernels/backend/pairing.h"

namespace spinseek::api {

Cost cost(const WorkUnit& unit) {
  const Workload& workload = unit.workload;
  // Room for a GPU's driver, and for the 16 threads that the CPU's plan class allows.
  constexpr u64 kBaseBytes = u64{512} << 20;
  // Listed pairs are held once and by each thread, which also sorts up to 2^22 of any kind.
  const Pairing pairing(workload);
  const u64 listed_bytes = 16 * pairing.terms().size();
  const u64 thread_bytes =
      (u64{48} << 20) + listed_bytes + 16 * std::min<u64>(pairing.pairs(), 1 << 22);
  const u64 photon_bytes = 64 * workload.photons.size();
  constexpr u64 kDriverBytes = u64{384} << 20;
  return {unit.search.id,
          unit.number,
          workload.trials(),
          unit_flops(unit),
          kBaseBytes + listed_bytes + 16 * (thread_bytes + photon_bytes),
          kDriverBytes + listed_bytes + thread_bytes + 4 * photon_bytes};
}

}  // namespace spinseek::api
