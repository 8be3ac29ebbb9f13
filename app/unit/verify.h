// Checks a result against its work unit, in a small part of the time that the unit took.
#pragma once

#include "app/unit/result.h"

namespace spinseek {

// Scores every peak again and repeats the follow-up. Throws InputError at the first thing that an
// honest run could not have written. Only a second run can tell whether better cells were left out.
// A result of an earlier scoring has only its listed cells checked.
void verify_result(const Result& result, const WorkUnit& unit);

}  // namespace spinseek
