// Which of a stored search's units have a whole result beside their plan.
#pragma once

#include <optional>
#include <vector>

#include "app/folder/gathered_results.h"
#include "app/folder/work_list.h"

namespace spinseek {

class Progress {
 public:
  // Merges each source's results, and gives them to `visit` with the source's place in the search.
  // A long merge keeps its state in the folder. In a survey, a source whose results cannot be
  // merged has a fault, and no unit done.
  using Visit = std::function<void(std::size_t source, Findings findings)>;
  Progress(const GatheredResults& gathered, const WorkList& list, Observer& observer,
           const Visit& visit = nullptr);

  bool is_done(ListedUnit unit) const { return done_[unit.plan][unit.number]; }
  u32 done_in(std::size_t plan) const;
  const std::string& fault_of(std::size_t source) const { return faults_[source]; }

 private:
  std::vector<std::vector<bool>> done_;
  std::vector<std::string> faults_;
};

}  // namespace spinseek
