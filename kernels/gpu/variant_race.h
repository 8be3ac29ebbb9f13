// Chooses the fused transform's variant for a card by timing them.
#pragma once

#include <filesystem>

#include "kernels/gpu/screen.h"

namespace spinseek::gpu {

// Times the promising variants for some milliseconds each, unless the workload is too short to
// repay that, or the cache knows the winner for this card and shape.
Variant fastest_variant(Device& device, const Workload& workload, const Pairing& pairing,
                        u64 memory_limit, const std::filesystem::path& cache_folder);

}  // namespace spinseek::gpu
