// Keeps the best cell that passed the cascade in each of the best buckets that are not bright. A
// screen lets more cells into the cascade than belong there, so each waits for its canonical score.
#pragma once

#include <optional>
#include <vector>

#include "app/screen/shortlist.h"

namespace spinseek {

class PassedList {
 public:
  // If the workload has no cascade, the list stays empty.
  PassedList(const Workload& workload, const Pairing& pairing,
             const std::vector<ListedPass>& known);

  void add(u32 band, const std::vector<PassedCell>& found, const Toplist<Bound>& bounds);
  std::size_t waiting() const { return waiting_.size(); }
  // Hands over those that wait, to be rescored.
  std::vector<WaitingCell> take_waiting();
  // Takes out of `cells` the few that would be listed if all had rightly entered the cascade, and
  // drops those that could not be listed. When it returns none, `cells` is empty.
  std::vector<WaitingCell> likeliest(std::vector<WaitingCell>& cells,
                                     const Toplist<RankedCell>& list) const;
  void offer(const ListedPass& passed_cell);

  // Best first. Some may be of buckets that have since proved bright: there are enough to spare.
  std::vector<ListedPass> list() const;

 private:
  // Ties go to the earlier cell.
  struct Ranked {
    Bucket bucket;
    Level level = 0;
    ListedCell cell;

    bool operator<(const Ranked& other) const;
  };

  const Workload& workload_;
  const Pairing& pairing_;
  u32 length_;
  Toplist<Ranked> best_;
  std::vector<WaitingCell> waiting_;
};

// Returns the cells that a finished screen keeps: the best that passed, outside bright buckets.
std::vector<ListedPass> kept_passed_cells(const Workload& workload, const Pairing& pairing,
                                          const ScreenProgress& progress);

}  // namespace spinseek
