// Turns a search's candidate into a timing model, and into the start of its fit.
#pragma once

#include "app/fit/last_fit.h"
#include "app/merge/candidate.h"

namespace spinseek {

// Returns what was known before the search: the name, the position and any orbit not searched.
TimingModel known_model(const SearchInfo& search);

// Adds the candidate's spin, position and orbit to that. The position is the one at the epoch.
TimingModel model_of(const Parameters& spin, const SearchInfo& search, TimingModel known);

// The fit frees the terms that were searched, and tests all the others.
FitStart fit_start(const TimingModel& model, const Box& box);
FitStart fit_start(const Candidate& candidate, const SearchInfo& search);

}  // namespace spinseek
