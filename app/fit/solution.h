// A candidate in the astronomer's terms.
#pragma once

#include "app/fit/last_fit.h"
#include "app/merge/candidate.h"

namespace spinseek {

// What was known before the search: the name, the position and any orbit that was not searched.
TimingModel known_model(const SearchInfo& search);

// That, with the candidate's spin, position and orbit. The position is the one at the epoch.
TimingModel model_of(const Parameters& spin, const SearchInfo& search, TimingModel known);

// Where the last fit of such a model starts. It frees what was searched, and tests all else.
FitStart fit_start(const TimingModel& model, const HigherOrderTerms& higher_order, const Box& box);
FitStart fit_start(const Candidate& candidate, const SearchInfo& search);

}  // namespace spinseek
