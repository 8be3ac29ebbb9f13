#include "app/verdict/outcome.h"

#include "app/fit/solution.h"

namespace spinseek {

std::vector<FitStart> fit_starts(const Findings& findings) {
  std::vector<FitStart> starts;
  starts.reserve(findings.candidates.size());
  for (const Candidate& candidate : findings.candidates) {
    starts.push_back(fit_start(candidate, findings.search_of(candidate)));
  }
  return starts;
}

Outcome fit_candidates(Findings findings, const std::vector<FitStart>& starts,
                       const std::optional<UnitPhotons>& photons) {
  Outcome outcome{std::move(findings), {}, {}};
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Candidate& candidate = outcome.findings.candidates[i];
    outcome.models.push_back(starts[i].guess);
    if (!candidate.significant) continue;
    outcome.fits.push_back(photons ? last_fit(starts[i], *photons)
                                   : LastFit{starts[i].guess, {}, candidate.h.value_or(0)});
  }
  return outcome;
}

}  // namespace spinseek
