// Plan, crunch and merge on this machine.
#pragma once

#include "app/report/report.h"
#include "app/request/plan_request.h"

namespace spinseek::api {

// Unless the request names a device, all GPUs work together. With `out`, the units, their results
// and the report's files are written there.
Report search(const PlanRequest& request, Observer& observer, const std::string& command = {});

}  // namespace spinseek::api
