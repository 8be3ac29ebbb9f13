// The canonical score on the host, by the plainest loop: what every back end must reproduce.
#pragma once

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"

namespace spinseek {

Score canonical_score(const Workload& workload, const Pairing& pairing, const Band& band,
                      CellAddress address);

}  // namespace spinseek
