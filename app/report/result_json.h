// The JSON files of a report. docs/verdicts.md lists the keys of result.json, and docs/timing.md
// those of candidate-N.json.
#pragma once

#include <string>
#include "app/fit/last_fit.h"
#include "app/merge/merger.h"

namespace spinseek {

std::string result_json(const Findings& findings);

std::string fit_json(const LastFit& fit);

}  // namespace spinseek
