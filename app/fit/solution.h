// A candidate in the astronomer's terms.
#pragma once

#include "app/space/search_info.h"
#include "app/timing/timing_model.h"

namespace spinseek {

// What was known before the search: the name, the position and any orbit that was not searched.
TimingModel known_model(const SearchInfo& search);

// That, with the candidate's spin, position and orbit. The position is the one at the epoch.
TimingModel model_of(const Parameters& spin, const SearchInfo& search, TimingModel known);

}  // namespace spinseek
