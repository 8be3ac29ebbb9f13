#include "app/api/cruncher/cost.h"

#include <algorithm>

namespace spinseek::api {

Cost cost(const UnitInput& input) {
  const UnitPtr unit = load_unit(input);
  const Workload& workload = unit->workload();
  // Room for a GPU's driver, and for the 16 threads that the CPU's plan class allows.
  constexpr u64 kBaseBytes = u64{512} << 20;
  const u64 thread_bytes = std::min(u64{48} << 20, u64{96} * workload.cells());
  const u64 photon_bytes = 64 * workload.photons.size();
  constexpr u64 kDriverBytes = u64{384} << 20;
  return {unit->search().id,
          unit->contents().number,
          workload.trials(),
          unit->flops(),
          kBaseBytes + 16 * (thread_bytes + photon_bytes),
          kDriverBytes + thread_bytes + 4 * photon_bytes};
}

}  // namespace spinseek::api
