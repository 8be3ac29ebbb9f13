// The JSON files of a report. docs/reference/outputs.md lists their keys.
#pragma once

#include <string>
#include "app/verdict/outcome.h"

namespace spinseek {

std::string result_json(const Outcome& outcome);

std::string fit_json(const LastFit& fit);

}  // namespace spinseek
