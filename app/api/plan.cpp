#include "app/api/plan.h"

#include <algorithm>

#include "app/api/disk_space.h"
#include "app/api/plan_file.h"
#include "app/api/planning.h"
#include "app/api/resume.h"
#include "app/plan/measure_speed.h"
#include "base/files.h"
#include "base/text.h"
#include "kernels/devices.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

void check_room_for_units(const Plan& plan, const fs::path& folder) {
  const u32 units = plan.search().unit_count;
  const double each = mean_unit_bytes(plan);
  log::info("on disk: about {} for {}", spoken_bytes(bytes_on_disk(units, each)),
            counted(units, "work unit"));
  const u64 present = std::min<u64>(files_in(folder, ".wu").size(), units);
  check_space(folder, bytes_on_disk(units - present, each),
              "with `lazy`, only the plan is written, and 'units' then makes any of them");
}

void write_all_units(const PlanFile& plan, const fs::path& folder, Observer& observer) {
  const u32 units = plan.search().unit_count;
  u32 written = 0;
  for (u32 number = 0; number < units; ++number) {
    stop_if_cancelled(observer);
    if (!saved_unit(folder, plan.search(), number)) {
      write_file(unit_path(folder, number), plan.unit(number)->file());
      ++written;
    }
    observer.progress((number + 1.0) / units);
  }
  log::info("wrote {} to {}{}", counted(written, "work unit"), folder.string(),
            written < units ? fmt::format("; {} were already there", units - written) : "");
}

void write_plan(const Plan& plan, const fs::path& folder, bool lazy, Observer& observer) {
  if (!lazy) check_room_for_units(plan, folder);
  save_plan(plan, folder);
  const PlanFile saved = stored_plan(folder, plan);
  if (lazy) {
    log::info("wrote the plan to {}; 'units' writes any of its units, 0 to {}", folder.string(),
              plan.search().unit_count - 1);
  } else {
    write_all_units(saved, folder, observer);
  }
}

}  // namespace

Planned plan(const PlanRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  std::unique_ptr<Backend> opened;
  const auto backend = [&]() -> Backend& {
    if (!opened) opened = open_backend(request.run.device_choice());
    return *opened;
  };
  Planned planned = plan_for(request, {backend}, observer);
  if (!planned.here) planned.here = measure_speed(backend(), planned.plan);
  describe(planned.plan, *planned.here);
  if (request.out) write_plan(planned.plan, *request.out, request.lazy, observer);
  return planned;
}

}  // namespace spinseek::api
