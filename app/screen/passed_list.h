// The best finalist of each of the best buckets that are not bright. A screen lets more cells into
// the cascade than belong there, so each finalist waits for its canonical score.
#pragma once

#include <optional>
#include <vector>

#include "app/screen/shortlist.h"

namespace spinseek {

class PassedList {
 public:
  // The workload may have no cascade, and then there are never any.
  PassedList(const Workload& workload, const Pairing& pairing,
             const std::vector<ListedPass>& known);

  void add(u32 band, const std::vector<PassedCell>& found, const Toplist<Bound>& bounds);
  std::size_t waiting() const { return waiting_.size(); }
  // Hands over those that wait, to be rescored.
  std::vector<WaitingCell> take_waiting();
  // Takes out of `cells` the few that would be listed if all entered, and drops those that could
  // not be. None is left once this returns none.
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

// Of a finished screen: the best that the cascade keeps, outside bright buckets.
std::vector<ListedPass> kept_passed_cells(const Workload& workload, const Pairing& pairing,
                                          const ScreenProgress& progress);

}  // namespace spinseek
