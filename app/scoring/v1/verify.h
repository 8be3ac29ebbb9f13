// Checks a result against its work unit, for a small part of the cost of crunching the unit.
#pragma once

#include "app/scoring/v1/result.h"
#include "app/scoring/v1/work_unit.h"

namespace spinseek::v1 {

// Scores every candidate again, and throws InputError at the first thing that an honest run of the
// unit could not have written. It cannot tell whether better cells were left out: only a second
// run of the unit can.
void verify_result(const Result& result, const WorkUnit& unit);

}  // namespace spinseek::v1
