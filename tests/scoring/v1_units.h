// Version 1's own structures, for the tests that look inside it.
#pragma once

#include "app/scoring/v1/crunch.h"
#include "app/scoring/version1.h"
#include "app/screen/container.h"
#include "app/screen/plain_scheduler.h"
#include "kernels/cpu/cpu_backend.h"

namespace spinseek::v1 {

inline WorkUnit own_unit(const std::string& file) {
  return decode_work_unit(unseal(FileKind::work_unit, kFormat, file).contents);
}

inline WorkUnit own_unit(const UnitContents& contents) {
  return own_unit(make_v1_unit(contents)->file());
}

inline Result own_result(const std::string& file) {
  return decode_result(unseal(FileKind::result, kFormat, file).contents);
}

inline Result honest_result(const WorkUnit& unit) {
  PlainScheduler scheduler;
  Checkpoint progress{unit_id(unit), {}, {}};
  return crunch(unit, *open_cpu_backend(1), scheduler, progress);
}

}  // namespace spinseek::v1
