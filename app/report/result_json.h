// The JSON files of a report. docs/verdicts.md lists the keys of result.json, and docs/timing.md
// those of candidate-N.json.
#pragma once

#include <string>
#include "app/verdict/outcome.h"

namespace spinseek {

std::string result_json(const Outcome& outcome);

std::string fit_json(const LastFit& fit);

}  // namespace spinseek
