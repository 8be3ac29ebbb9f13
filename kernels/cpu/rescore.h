// Canonical scores, a vector of pairs at a time.
#pragma once

#include "kernels/backend/backend.h"

namespace spinseek::cpu {

RescoreResult rescore(const Workload& workload, const Pairing& pairing, const RescoreJob& job,
                      unsigned threads);

}  // namespace spinseek::cpu
