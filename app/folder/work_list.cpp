#include "app/folder/work_list.h"

#include <map>
#include <queue>

#include "base/error.h"

namespace spinseek {

WorkList::WorkList(const StoredSearch& search) {
  std::multimap<double, ListedPlan> by_share_before;
  for (std::size_t s = 0; s < search.sources.size(); ++s) {
    const StoredSource& source = search.sources[s];
    bool is_planned = !source.plans.empty();
    double share_before = 0;
    u32 first_unit = 0;
    for (std::size_t i = 0; i < source.plans.size(); ++i) {
      const auto& [place, summary] = source.plans[i];
      if (summary)
        by_share_before.emplace(share_before, ListedPlan{s, place, *summary, first_unit});
      is_planned &= summary.has_value();
      first_unit += summary ? summary->units : 1;
      if (source.regions) share_before += source.regions->regions[i].share;
    }
    if (is_planned) continue;
    faults_.push_back(!source.fault.empty()
                          ? source.fault
                          : fmt::format("{}: it is not {}planned; repeat the command that began it",
                                        (search.folder / source.place).string(),
                                        source.plans.empty() ? "" : "wholly "));
  }
  for (auto& [share, plan] : by_share_before) plans_.push_back(std::move(plan));
}

u64 WorkList::units() const {
  u64 units = 0;
  for (const ListedPlan& plan : plans_) units += plan.summary.units;
  return units;
}

ModelSeconds WorkList::seconds() const {
  ModelSeconds seconds;
  for (const ListedPlan& plan : plans_) seconds.add(plan.summary.seconds);
  return seconds;
}

void WorkList::deal(u32 workers, const std::function<void(u32, ListedUnit)>& visit) const {
  using Load = std::pair<double, u32>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (u32 worker = 0; worker < workers; ++worker) loads.emplace(0, worker);
  for (std::size_t plan = 0; plan < plans_.size(); ++plan) {
    for (u32 number = 0; number < plans_[plan].summary.units; ++number) {
      const auto [load, worker] = loads.top();
      loads.pop();
      loads.emplace(load + plans_[plan].unit_seconds(), worker);
      visit(worker, {plan, number});
    }
  }
}

StoredSearch require_search(const std::filesystem::path& folder) {
  StoredSearch search = load_search(folder);
  if (search.sources.empty()) {
    throw InputError("{}: it holds no search; 'plan' with `lazy` writes one", folder.string());
  }
  return search;
}

}  // namespace spinseek
