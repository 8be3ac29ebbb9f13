// DIR/result.json. docs/verdicts.md lists its keys.
#pragma once

#include <string>

#include "app/merge/merger.h"

namespace spinseek {

std::string result_json(const Findings& findings);

}  // namespace spinseek
