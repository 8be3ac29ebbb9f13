// What a work unit asks of a machine, for a BOINC server or a batch system.
#pragma once

#include "app/unit/work_unit.h"

namespace spinseek::api {

struct Cost {
  u64 search = 0;
  u32 number = 0;
  u64 trials = 0;
  double flops = 0;
  u64 host_bytes = 0;        // on any device, with up to 16 threads
  u64 least_host_bytes = 0;  // on a GPU, or with one thread
};

Cost cost(const WorkUnit& unit);

// The memory for a unit with so many pairs and photons. A GPU counts as one thread.
u64 host_bytes(u64 pairs, u64 photons, unsigned threads);

}  // namespace spinseek::api
