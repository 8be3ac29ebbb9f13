// A coherent search about a solution or a candidate.
#pragma once

#include <map>

#include "app/fit/coherent_search.h"
#include "app/fit/refine_box.h"
#include "app/space/search_info.h"

namespace spinseek {

struct Refinement {
  RefineBox box;
  CoherentPeak peak;

  TimingModel best() const { return box.start_at(peak.sigmas).guess; }
};

// Searches the screen's cell about a start's guess, with F2 if the search left that open. If that
// takes over so many seconds, it searches as much of the cell as it can. `widths` has any further
// terms to search, as RefineBox takes them. Throws InputError.
Refinement refine_candidate(const SearchInfo& search, const FitStart& start,
                            const UnitPhotons& photons, const std::map<Term, double>& widths,
                            double seconds);

// A steady solution of this H may fold only a part of a faint pulsar's span. This returns the start
// with a better guess, if one with F2 is.
FitStart with_any_f2(FitStart start, double h, const SearchInfo& search,
                     const UnitPhotons& photons);

// Returns a better start for the fit of photons in exposures, where gaps let many pairs of F0 and
// F1 fold nearly as well as the true one. It takes the best alias, and F1 = 0 if that does as well.
FitStart plainest_start(FitStart start, const SearchInfo& search, const UnitPhotons& photons);

// Throws InputError if the box is too large for so many seconds.
Refinement refine_box(RefineBox box, const UnitPhotons& photons, double seconds);

}  // namespace spinseek
