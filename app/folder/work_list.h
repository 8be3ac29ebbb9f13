// All of a stored search's units in the order that they should run, and their shares among workers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/folder/search_folder.h"

namespace spinseek {

struct ListedPlan {
  std::size_t source = 0;       // its place among the search's sources
  std::filesystem::path place;  // its folder, from that of the whole search
  PlanSummary summary;
  u32 first_unit = 0;  // as its source's result.json numbers the units

  double unit_seconds() const { return summary.seconds.h100 / summary.units; }
};

struct ListedUnit {
  std::size_t plan = 0;  // in the list
  u32 number = 0;
};

// Share `index` of `count`, from 0.
struct Share {
  u32 index = 0;
  u32 count = 1;
};

class WorkList {
 public:
  static constexpr u32 kMostWorkers = 1'000'000;

  explicit WorkList(const StoredSearch& search);

  // The likeliest regions come first, and a survey's sources advance side by side.
  const std::vector<ListedPlan>& plans() const { return plans_; }
  // Says of each part that is not planned, or cannot be read, why it is not in the list.
  const std::vector<std::string>& faults() const { return faults_; }

  u64 units() const;
  ModelSeconds seconds() const;

  // Gives each unit in turn to the worker that has the least work so far. Only the plans decide
  // that, so workers that start at different times agree on it.
  void deal(u32 workers, const std::function<void(u32 worker, ListedUnit unit)>& visit) const;

 private:
  std::vector<ListedPlan> plans_;
  std::vector<std::string> faults_;
};

// Throws InputError if the folder holds no search.
StoredSearch require_search(const std::filesystem::path& folder);

}  // namespace spinseek
