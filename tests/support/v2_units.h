// Units and results in version 2's own structs.
#pragma once

#include "app/scoring/open.h"
#include "app/scoring/v2/crunch.h"
#include "app/screen/container.h"
#include "app/screen/plain_scheduler.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/cascade_scene.h"

namespace spinseek::v2 {

inline WorkUnit own_unit(const testing::Scene& planned) {
  return decode_work_unit(
      unseal(FileKind::work_unit, kFormat, planned.plan().unit(0)->file()).contents);
}

// With thresholds that stay at the entry's, so that even a small unit of noise has finalists.
inline WorkUnit lenient_unit(const testing::Scene& planned) {
  WorkUnit unit = own_unit(planned);
  for (PlannedRung& rung : unit.method.cascade.rungs) rung.threshold = unit.method.cascade.entry;
  return unit;
}

inline UnitPtr shared_unit(const WorkUnit& unit) { return parse_work_unit(format_work_unit(unit)); }

struct OpenUnit {
  explicit OpenUnit(WorkUnit own) : unit(std::move(own)), scene(unit, workload_of(unit)) {}
  explicit OpenUnit(const testing::Scene& planned) : OpenUnit(own_unit(planned)) {}

  Result crunched() const {
    PlainScheduler scheduler;
    Checkpoint progress{unit_id(unit)};
    return crunch(scene, *open_cpu_backend(1), scheduler, progress);
  }

  WorkUnit unit;
  Scene scene;
};

}  // namespace spinseek::v2
