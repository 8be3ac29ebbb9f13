// What a work unit asks of a machine, for a BOINC server or a batch system.
#pragma once

#include "app/api/cruncher/inputs.h"

namespace spinseek::api {

struct Cost {
  u64 search = 0;
  u32 number = 0;
  u64 trials = 0;
  double flops = 0;
  u64 host_bytes = 0;
};

Cost cost(const UnitInput& input);

}  // namespace spinseek::api
