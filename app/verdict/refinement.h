// A coherent search about a solution or a candidate.
#pragma once

#include <map>

#include "app/fit/coherent_search.h"
#include "app/fit/refine_box.h"
#include "app/merge/candidate.h"

namespace spinseek {

struct Refinement {
  RefineBox box;
  CoherentPeak peak;

  TimingModel best() const { return box.start_at(peak.sigmas).guess; }
};

// Searches a candidate's cell of the screen, with F2 if the search left that open. If that takes
// over so many seconds, it searches as much of the cell as it can. `widths` has any further terms
// to search, as RefineBox takes them. Throws InputError.
Refinement refine_candidate(const Candidate& candidate, const SearchInfo& search,
                            const FitStart& start, const UnitPhotons& photons,
                            const std::map<Term, double>& widths, double seconds);

// Throws InputError if the box is too large for so many seconds.
Refinement refine_box(RefineBox box, const UnitPhotons& photons, double seconds);

}  // namespace spinseek
