// Scoring version 1 in the shared terms. Nothing outside this folder sees its own.
#pragma once

#include "app/scoring/work_unit.h"
#include "app/screen/cost_model.h"

namespace spinseek {

// It lists every template, so the bands must be of modest length.
UnitPtr make_v1_unit(const UnitContents& contents);

// The contents need no bands.
FollowUpWork v1_follow_up_work(const UnitContents& contents);

// From what an envelope holds. Both throw InputError.
UnitPtr decode_v1_unit(std::string_view contents);
Result decode_v1_result(std::string_view contents);

}  // namespace spinseek
