// Plans a search by regions, one region at a time, so that each can have what the others left.
#pragma once

#include "app/folder/regions_file.h"
#include "app/request/planning.h"

namespace spinseek {

class RegionalPlan {
 public:
  // Takes the regions from `out`, or chooses them and saves them there. The arguments must outlive
  // it.
  RegionalPlan(const PlanRequest& request, const Source& source, const Machine& machine,
               Observer& observer);

  const RegionsFile& file() const { return file_; }
  std::optional<std::filesystem::path> folder(std::size_t index) const;

  // Each region that is searched, in turn. It logs a line about it.
  Planned plan(std::size_t index);

  // With the time that all of them took, or would take, on the budget's device.
  void warn_if_budget_missed(double seconds) const;

 private:
  RegionsFile choose() const;
  double budget_for(std::size_t index);

  const PlanRequest& request_;
  const Source& source_;
  const Machine& machine_;
  Observer& observer_;
  RegionsFile file_;
  // The time on the machine's clock by which all regions should be done.
  double deadline_ = 0;
  bool resumed_last_ = false;
};

}  // namespace spinseek
