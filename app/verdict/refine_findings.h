// The outcome of `refine` in the terms of a search, so that it gets the same files.
#pragma once

#include "app/fit/coherent_search.h"
#include "app/fit/refine_box.h"
#include "app/merge/merger.h"

namespace spinseek {

// `best` is the model at the peak, and `photons` are the list's. `log_earlier_trials` is ln N for
// the N trials of any search that chose the box.
Findings refine_findings(const RefineBox& box, const CoherentPeak& peak, const TimingModel& best,
                         const PhotonList& list, const UnitPhotons& photons,
                         double log_earlier_trials);

}  // namespace spinseek
