// Canonical scores, a vector of pairs at a time.
#pragma once

#include "kernels/backend/backend.h"
#include "kernels/cpu/thread_pool.h"

namespace spinseek::cpu {

RescoreResult rescore(const Workload& workload, const Pairing& pairing, const RescoreJob& job,
                      ThreadPool& pool);

// The same, on threads that last for this call alone.
inline RescoreResult rescore(const Workload& workload, const Pairing& pairing,
                             const RescoreJob& job, unsigned threads) {
  ThreadPool pool(threads);
  return rescore(workload, pairing, job, pool);
}

}  // namespace spinseek::cpu
