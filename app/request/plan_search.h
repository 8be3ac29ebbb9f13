// From a request to its search's list of plans: loaded from its folder, or else chosen.
#pragma once

#include <optional>
#include <vector>

#include "app/folder/output_folder.h"
#include "app/folder/plan_folder.h"
#include "app/request/choose_plan.h"
#include "app/request/source.h"

namespace spinseek {

struct PlannedSearch {
  u64 id = 0;
  std::optional<RegionsFile> regions{};
  std::vector<PlanFolder> plans{};  // one, or one for each region that is searched
  // Each plan's time on this machine. A search that runs at once is timed only where it must be,
  // and has 0 for the rest.
  std::vector<double> seconds_here{};
  // When the search should end, in seconds of its budget, if this run timed the machine for all of
  // its plans.
  std::optional<double> planned_end{};

  // Writes what the folder lacks of the list and its plans.
  void store(const OutputFolder& out, Observer& observer) const;
};

// This writes nothing, so a request that is refused leaves nothing behind. It throws OtherSearch if
// `out` holds another search.
PlannedSearch plan_search(const PlanRequest& request, const Source& source,
                          const std::optional<OutputFolder>& out, const Machine& machine,
                          Observer& observer);

}  // namespace spinseek
