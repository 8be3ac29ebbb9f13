// The cascade on the CPU.
#pragma once

#include <vector>

#include "kernels/backend/backend.h"
#include "kernels/cpu/thread_pool.h"

namespace spinseek::cpu {

// Takes cells of one band through the workload's cascade, and records the outcome in the result.
void run_cascade(const Workload& workload, const Band& band, std::vector<CellAddress> entered,
                 ThreadPool& pool, ScreenResult& result);

}  // namespace spinseek::cpu
