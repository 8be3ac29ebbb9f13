// Chooses how a card screens a workload, by timing the ways that it could.
#pragma once

#include <filesystem>

#include "kernels/gpu/screen.h"

namespace spinseek::gpu {

// Races the promising variants on the workload itself, for some milliseconds each and with the room
// that the task will have. It does not if the cache knows the winner for this card and shape, or if
// the workload is too short to repay it.
Tactic fastest_tactic(const Allowance& allowance, const Workload& workload, const Pairing& pairing,
                      Room room, const std::filesystem::path& cache_folder);

}  // namespace spinseek::gpu
