// Planned units, and their results on the CPU.
#pragma once

#include "app/screen/scheduler.h"
#include "app/unit/crunch.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/cascade_scene.h"

namespace spinseek::testing {

// Every stage's threshold is the entry's, so that even in a small unit some noise passes them all.
inline WorkUnit lenient_unit(const Scene& planned) {
  WorkUnit unit = planned.plan().unit(0);
  for (PlannedStage& stage : unit.method.cascade.stages)
    stage.threshold = unit.method.cascade.entry;
  return make_work_unit(std::move(unit));
}

inline Result crunched(const WorkUnit& unit) {
  PlainScheduler scheduler;
  return compute_result(unit, *open_cpu_backend(1), scheduler);
}

}  // namespace spinseek::testing
