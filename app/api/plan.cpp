#include "app/api/plan.h"

#include "app/api/planning.h"
#include "app/api/resume.h"
#include "app/plan/measure_speed.h"
#include "base/text.h"
#include "kernels/devices.h"

namespace spinseek::api {
namespace {

void write_units(const Plan& plan, const std::filesystem::path& folder, Observer& observer) {
  save_plan(plan, folder);
  const u32 units = plan.search().unit_count;
  for (u32 number = 0; number < units; ++number) {
    stop_if_cancelled(observer);
    stored_unit(folder, plan, number);
    observer.progress((number + 1.0) / units);
  }
  log::info("wrote {} to {}", counted(units, "work unit"), folder.string());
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
  if (request.out) write_units(planned.plan, *request.out, observer);
  return planned;
}

}  // namespace spinseek::api
