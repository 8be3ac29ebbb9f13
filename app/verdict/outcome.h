// A search's findings, with a timing solution for each candidate.
#pragma once

#include <optional>
#include <vector>

#include "app/fit/last_fit.h"
#include "app/merge/merger.h"

namespace spinseek {

struct Outcome {
  Findings findings;
  std::vector<TimingModel> models;  // of each candidate, as the search left it
  std::vector<LastFit> fits;        // of each significant one; those come first
};

// Where the fit of each of a search's candidates starts.
std::vector<FitStart> fit_starts(const Findings& findings);

// Gives each significant candidate its last fit. Without photons, it keeps the model of its start.
Outcome fit_candidates(Findings findings, const std::vector<FitStart>& starts,
                       const std::optional<UnitPhotons>& photons);

}  // namespace spinseek
