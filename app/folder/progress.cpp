#include "app/folder/progress.h"

#include <algorithm>

#include "base/error.h"

namespace spinseek {

Progress::Progress(const GatheredResults& gathered, const WorkList& list, Observer& observer,
                   const Visit& visit) {
  const StoredSearch& search = gathered.search();
  std::vector<std::optional<std::vector<UnitRun>>> missing(search.sources.size());
  for (std::size_t i = 0; i < search.sources.size(); ++i) {
    std::string& fault = faults_.emplace_back(search.sources[i].fault);
    std::optional<Findings> findings;
    try {
      findings = gathered.merge(search.sources[i], search.folder, observer);
    } catch (const InputError& error) {
      if (!search.is_survey) throw;
      fault = error.what();
    }
    if (!findings) continue;
    missing[i] = findings->missing;
    if (visit) visit(i, std::move(*findings));
  }
  for (const ListedPlan& plan : list.plans()) {
    const std::optional<std::vector<UnitRun>>& runs = missing[plan.source];
    std::vector<bool>& done = done_.emplace_back(plan.summary.units, runs.has_value());
    if (!runs) continue;
    const auto own = [&](i64 unit) {
      return done.begin() + std::clamp<i64>(unit - plan.first_unit, 0, plan.summary.units);
    };
    for (const UnitRun& run : *runs) std::fill(own(run.first), own(i64{run.last} + 1), false);
  }
}

u32 Progress::done_in(std::size_t plan) const {
  return static_cast<u32>(std::count(done_[plan].begin(), done_[plan].end(), true));
}

}  // namespace spinseek
