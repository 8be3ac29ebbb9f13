// How many threads fit into the memory that a process was given.
#pragma once

#include "kernels/backend/pairing.h"

namespace spinseek::cpu {

// Returns from 1 to `wanted`, and logs it if that is fewer. The memory that the process has taken
// so far counts too, so call this once the workload has been prepared.
unsigned threads_within(u64 bytes, unsigned wanted, const Workload& workload,
                        const Pairing& pairing);

}  // namespace spinseek::cpu
