// What a task's log tells its volunteer of the science.
#pragma once

#include <string>

#include "app/unit/result.h"

namespace spinseek::volunteer {

// The source, and the ranges that this unit covers.
std::string what_is_searched(const WorkUnit& unit);

std::string best_score(const Result& result);

}  // namespace spinseek::volunteer
