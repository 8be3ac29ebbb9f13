// Scoring version 2 in the shared terms.
#pragma once

#include "app/scoring/work_unit.h"
#include "app/space/method.h"

namespace spinseek {

// The method's bands stand for the contents' own, which are ignored. Throws InputError.
UnitPtr make_v2_unit(const UnitContents& contents, UnitMethod method);

// From what an envelope holds. Both throw InputError.
UnitPtr decode_v2_unit(std::string_view contents);
Result decode_v2_result(std::string_view contents);

}  // namespace spinseek
