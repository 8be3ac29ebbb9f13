#include "app/api/plan_request.h"

#include "app/api/cruncher/checks.h"
#include "app/scoring/open.h"

namespace spinseek::api {

void PlanRequest::check() const {
  box.check();
  if (scoring) check_between("scoring", *scoring, 1, kNewestScoring);
  if (budget) check_positive("budget", *budget);
  check_between("units", units, 1, 1'000'000'000);
  if (unit_time) check_positive("unit_time", *unit_time);
  check_choice("unit_device", unit_device,
               fmt::format("{}|{}|{}", kH100.name, kCpuCore.name, kThisDevice));
  if (out && out->empty()) throw InputError("`out`: name a folder");
  run.check();
}

}  // namespace spinseek::api
